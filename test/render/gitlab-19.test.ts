import { render } from '../../src/render/render';
import { compareOne, summarized, values } from '../review/compare';
import { instance } from '../support/documents';
import { withSealed } from '../support/sealed';
import { attempt, synthOne } from '../support/synth';

const on19 = (spec) => synthOne({ version: '19.2', ...spec });

describe('the buckets that came with chart 10', () => {
  const feature = (settings) => values({ global: { appConfig: { agentPlanContent: settings } } });
  const enabled = feature({ enabled: true });
  const bySecret = { objectStorage: { bucketPrefix: null } };
  const file = { helm: { valuesFrom: [{ kind: 'ConfigMap', name: 'more' }] } };
  const OWN = 'acme-agent-plan-content';

  test.each([
    ['follow the prefix', {}, OWN],
    ['are not named on chart 9', { version: '18.11' }, undefined],
    ['follow the prefix when on', enabled, OWN],
    ['follow the prefix beside a file of values', file, OWN],
    ['keep a name from helm.values', feature({ bucket: 'plans' }), 'plans'],
    [
      'take a stated name',
      { ...enabled, objectStorage: { buckets: { 'agent-plan-content': 'own' } } },
      'own',
    ],
    [
      'do not refuse a prefix that suits the others',
      { objectStorage: { bucketPrefix: 'a'.repeat(46) } },
      undefined,
    ],
    ['ask the Secret for no key while off', bySecret, undefined],
    ['ask it for one when on', { ...bySecret, ...enabled }, 'bucket.agent-plan-content'],
  ])('%s', (_, spec, expected) => {
    const { values, valuesFrom = [] } = on19(spec).one('HelmRelease').spec;
    const reference = valuesFrom.find(({ targetPath }) => targetPath?.includes('agentPlanContent'));
    expect(values.global.appConfig.agentPlanContent?.bucket ?? reference?.valuesKey).toBe(expected);
  });

  test('one in use is guarded like any other', () => {
    const before = { version: '19.2', ...enabled };
    expect(
      summarized(
        compareOne(before, { ...before, objectStorage: { buckets: { 'agent-plan-content': 'own' } } }),
      ),
    ).toContain(`blocking bucket-agent-plan-content:${OWN}->own`);
  });
});

describe("the registry's checksums", () => {
  const spec = { version: '19.2', domains: { registry: 'registry.example.com' } };
  const endpoint = 'https://s3.example.com';

  test.each([
    ['are off with a stated endpoint', { objectStorage: { endpoint } }, {}, true],
    ["are off with the Secret's endpoint", {}, { endpoint }, true],
    ['stay on for AWS', {}, {}, false],
    ['stay as they were on GitLab 18', { version: '18.11' }, { endpoint }, false],
  ])('%s', (_, more, keys, isOff) => {
    const { secrets } = render(synthOne({ ...spec, ...more }).members[0].instance);
    const { document } = secrets.find(({ name }) => name === 'acme-gitlab-registry-storage');
    expect(document.compose(keys).includes('\n  checksum_disabled: true\n')).toBe(isOff);
  });

  test('give a warning for the one sealed document that changes, until it is sealed again', () => {
    const fleet = (version) => ({
      'instances/acme.yaml': instance({
        ...spec,
        version,
        objectStorage: { endpoint },
        secrets: { provider: 'sops' },
      }),
    });
    expect(attempt({ ...withSealed(fleet('18.11')), ...fleet('19.2') }).warnings).toContainEqual(
      expect.stringMatching(
        /registry-storage.yaml would be better sealed again: the registry's checksum.*secrets seal/s,
      ),
    );
    expect(attempt(withSealed(fleet('19.2'))).warnings.join()).not.toContain('sealed again');
  });
});

describe('the address that agents are told', () => {
  const traefik = { ingress: { className: 'traefik' } };
  const WEB_SOCKET = 'wss://kas.example.com';

  test.each([
    ['is a WebSocket behind another class than nginx', traefik, WEB_SOCKET],
    ["is one behind the cluster's default class", {}, WEB_SOCKET],
    [
      'follows a host in helm.values',
      values({ global: { hosts: { kas: { name: 'a.example.com' } } } }),
      'wss://a.example.com',
    ],
    ["is the chart's behind nginx", { ingress: { className: 'nginx-public' } }, undefined],
    ["is the chart's behind a Gateway", { gateway: { name: 'public' } }, undefined],
    ["is the chart's before it knew gRPC", { ...traefik, version: '19.2' }, undefined],
    [
      "is the chart's once gRPC is asked for",
      values({ global: { kas: { ingress: { grpc: { enabled: true } } } } }),
      undefined,
    ],
    [
      "is the chart's once it is told the provider",
      values({ global: { ingress: { provider: 'traefik' } } }),
      undefined,
    ],
  ])('%s', (_, spec, expected) => {
    const { global } = on19({ version: '19.5', domains: { kas: 'kas.example.com' }, ...spec }).values();
    expect(global.appConfig.gitlab_kas?.externalUrl).toBe(expected);
  });
});

test('the guard knows what the fleet itself changes on the way to 19.5, but not an address of your own', () => {
  const at = (version, more) => ({
    version,
    backup: { schedule: '@daily', keep: 7 },
    domains: { registry: 'registry.example.com', kas: 'kas.example.com' },
    ...more,
  });
  const rulesOf = (before, after) => compareOne(before, after).risks.map(({ rule }) => rule);
  expect(rulesOf(at('18.11'), at('19.2'))).toEqual(['leaving-stop']);
  expect(rulesOf(at('19.2'), at('19.5'))).toEqual(['leaving-stop']);
  const own = values({ global: { appConfig: { gitlab_kas: { externalUrl: 'wss://other.example.com' } } } });
  expect(rulesOf(at('19.5'), at('19.5', own))).toEqual(['not-judged']);
});
