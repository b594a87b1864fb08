import { instance, profile } from '../support/documents';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';

const webservice = (settings) => ({ components: { webservice: settings } });
const chartValues = (settings) => ({ helm: { values: { gitlab: { webservice: settings } } } });
const layered = (shared, own) => [profile('shared', shared), instance({ profile: 'shared', ...own })];
const bounds = (result) => {
  const { minReplicas, maxReplicas } = result.values().gitlab.webservice;
  return [minReplicas, maxReplicas];
};

describe('autoscaler bounds', () => {
  test.each([
    [{ min: 3 }, [3, undefined]],
    [{ min: 12 }, [12, 12]],
    [{ max: 1 }, [1, 1]],
    [{ max: 2 }, [undefined, 2]],
  ])("%j moves the chart's other bound only where it must", (settings, expected) => {
    expect(bounds(synthOne(webservice(settings)))).toEqual(expected);
  });

  test.each([
    [webservice({ min: 4, max: 8 }), { max: 2 }, [2, 2]],
    [webservice({ min: 4, max: 8 }), { min: 9 }, [9, 9]],
    [chartValues({ maxReplicas: 30 }), { min: 12 }, [12, 30]],
    [chartValues({ minReplicas: 5 }), { max: 3 }, [3, 3]],
  ])("a profile's %j gives way to the instance's %j", (shared, own, expected) => {
    expect(bounds(synth(layered(shared, webservice(own))))).toEqual(expected);
  });

  test.each([
    [webservice({ min: 5, max: 3 }), /spec\.components\.webservice\.max: .* at least 5 pods and at most 3/],
    [chartValues({ maxReplicas: 1 }), /webservice\.maxReplicas: .* at least 2 pods and at most 1/],
    [{ ...webservice({ min: 5 }), ...chartValues({ maxReplicas: 3 }) }, /maxReplicas: .* at least 5/],
    [webservice({ min: 0 }), /webservice\.min: is too small/],
    [{ components: { gitaly: { min: 2 } } }, /components\.gitaly: unknown field/],
  ])('%j is an error', (spec, message) => {
    expect(errorsOf(spec)).toEqual([expect.stringMatching(message)]);
  });

  test("the webservice's other spelling is judged, and reported where it hides the field", () => {
    const { errors, warnings } = attempt([
      instance({ ...webservice({ min: 3 }), ...chartValues({ hpa: { minReplicas: 1, maxReplicas: 1 } }) }),
    ]);
    expect(errors).toEqual([]);
    expect(warnings).toEqual([expect.stringMatching(/webservice\.min: has no effect.*hpa\.minReplicas/)]);
  });
});

describe('resources', () => {
  test('merge across tiers', () => {
    const shared = webservice({ resources: { requests: { cpu: 1, memory: '3Gi' } } });
    const { values } = synth(layered(shared, webservice({ resources: { requests: { cpu: 2 } } })));
    expect(values().gitlab.webservice.resources).toEqual({ requests: { cpu: 2, memory: '3Gi' } });
  });

  test.each([
    [webservice({ resources: { limits: { memory: '2Gi' } } }), /2Gi is below the chart's request of 2\.5G/],
    [webservice({ resources: { requests: { cpu: 1 }, limits: { cpu: '500m' } } }), /below the request of 1/],
    [{ gitaly: { resources: { limits: { cpu: '50m' } } } }, /gitaly\.resources\.limits\.cpu: .* 100m/],
  ])('a limit below the request is an error: %j', (spec, message) => {
    expect(errorsOf(spec)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    webservice({ resources: { limits: { memory: '2500M', cpu: '300m' } } }),
    webservice({ resources: { requests: { memory: '1Gi' }, limits: { memory: '2Gi' } } }),
    chartValues({ resources: { requests: { memory: null }, limits: { memory: '1Gi' } } }),
  ])('%j is fine', (spec) => {
    expect(errorsOf(spec)).toEqual([]);
  });
});
