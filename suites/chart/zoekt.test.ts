import { satisfies } from 'semver';
import { PLACEMENT } from '../../test/support/shapes';
import { CHARTS, named, ofKind, onChart, selects, verified } from './charts';

/** The source checkouts of earlier charts lack the sub-chart. */
describe.each(CHARTS.filter((chart) => satisfies(chart, '>=9.11')))('chart %s', (chart) => {
  let acme, pods;
  beforeAll(async () => {
    const spec = {
      edition: 'ee',
      zoekt: { nodes: 2, storage: { size: '80Gi' } },
      placement: PLACEMENT,
      images: { mirror: 'mirror.example.com', pullSecret: 'pull' },
      networkPolicy: { enabled: true },
      monitoring: { enabled: true },
    };
    ({ acme } = await verified([onChart(chart, 'small', spec, 'acme')]));
    pods = acme.pods.filter(({ name }) => name.includes('zoekt'));
  });

  test('the field gives the nodes and their volume', () => {
    const { replicas, volumeClaimTemplates } = named(acme.objects, 'StatefulSet', 'gitlab-zoekt').spec;
    expect([acme.status, replicas]).toEqual(['passed', 2]);
    expect(volumeClaimTemplates).toMatchObject([
      { metadata: { name: 'zoekt-index' }, spec: { resources: { requests: { storage: '80Gi' } } } },
    ]);
  });

  test('both of its workloads are placed, mirrored and have a network policy', () => {
    expect(pods).toHaveLength(2);
    const policies = ofKind(acme.ours, 'NetworkPolicy').filter(({ metadata }) =>
      metadata.name.includes('zoekt'),
    );
    for (const { metadata, spec } of pods) {
      expect(spec).toMatchObject({ ...PLACEMENT, imagePullSecrets: [{ name: 'pull' }] });
      const images = [...(spec.initContainers ?? []), ...spec.containers].map(({ image }) => image);
      expect(images.filter((image) => !image.startsWith('mirror.example.com/'))).toEqual([]);
      expect(policies.filter((policy) => selects(policy.spec.podSelector, metadata.labels))).toHaveLength(1);
    }
  });

  test("our monitor names ports that the nodes' pods have", () => {
    const { selector, podMetricsEndpoints } = named(acme.ours, 'PodMonitor', 'zoekt').spec;
    const ports = pods
      .filter(({ metadata }) => selects(selector, metadata.labels))
      .flatMap(({ spec }) => spec.containers.flatMap((container) => container.ports.map(({ name }) => name)));
    expect(ports).toEqual(expect.arrayContaining(podMetricsEndpoints.map(({ port }) => port)));
  });
});
