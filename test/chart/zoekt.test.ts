import { commandsOf, FULL, planned } from '../plans/support';
import { compareOne, summarized, values } from '../review/compare';
import { CLOSED } from '../support/closed';
import { allows } from '../support/policies';
import { PLACEMENT } from '../support/shapes';
import { errorsOf, synthOne } from '../support/synth';

const EE = { edition: 'ee' };
const BY_FIELD = { ...EE, zoekt: {} };
const BY_VALUES = { ...EE, ...values({ 'gitlab-zoekt': { install: true } }) };

const valuesOf = (spec) => synthOne(spec).one('HelmRelease').spec.values['gitlab-zoekt'];

test('an instance that does not ask for it gets none of its values', () => {
  expect(valuesOf({ ...EE, placement: PLACEMENT, restartedAt: 'today' })).toBeUndefined();
});

test('the field turns it on, with a volume of a useful size', () => {
  expect(valuesOf(BY_FIELD)).toEqual({ install: true, indexStorage: '50Gi' });
  expect(valuesOf({ ...EE, zoekt: { nodes: 2, storage: { size: '1Ti', class: 'fast' } } })).toEqual({
    install: true,
    replicas: 2,
    indexStorage: '1Ti',
    indexStorageClassName: 'fast',
  });
});

test('it needs the Enterprise Edition', () => {
  expect(errorsOf({ zoekt: {} })).toEqual([expect.stringMatching(/zoekt: applies only to the Enterprise/)]);
});

describe.each([
  ['the field', BY_FIELD],
  ['helm.values', BY_VALUES],
])('turned on by %s', (_, spec) => {
  test('it follows the placement and the mirror', () => {
    const images = { mirror: 'mirror.example.com', pullSecret: 'pull' };
    expect(valuesOf({ ...spec, placement: PLACEMENT, images })).toMatchObject({
      ...PLACEMENT,
      imagePullSecrets: [{ name: 'pull' }],
      indexer: {
        image: { repository: 'mirror.example.com/registry.gitlab.com/gitlab-org/build/cng/gitlab-zoekt' },
      },
      gateway: { image: { repository: 'mirror.example.com/docker.io/library/nginx' } },
    });
  });

  test('network policies let Rails search it and let it read Gitaly, but not the database', () => {
    const { objects, warnings } = synthOne({ ...spec, networkPolicy: CLOSED.networkPolicy });
    const pod = (labels) => ({ namespace: 'acme', labels });
    const app = (name) => pod({ app: name, release: 'acme' });
    const [node, gateway] = ['gitlab-zoekt', 'gitlab-zoekt-gateway'].map((name) =>
      pod({ 'app.kubernetes.io/name': name, 'app.kubernetes.io/instance': 'acme' }),
    );
    const postgres = pod({
      'postgres-operator.crunchydata.com/cluster': 'acme-pg',
      'postgres-operator.crunchydata.com/data': 'postgres',
    });
    const connections = [
      [app('webservice'), gateway, 8080],
      [gateway, node, 8080],
      [node, app('gitaly'), 8075],
      [app('gitlab-shell'), node, 8080],
      [node, postgres, 5432],
    ];
    expect(connections.map((each) => allows(objects, ...each))).toEqual([true, true, true, false, false]);
    expect(warnings.join()).not.toMatch(/zoekt/i);
  });

  test('it is scraped, and its volume has an alert', () => {
    const { one } = synthOne({ ...spec, monitoring: { enabled: true } });
    expect(one('PodMonitor', 'acme-zoekt').spec.podMetricsEndpoints).toEqual([
      { port: 'webserver', path: '/metrics' },
      { port: 'indexer', path: '/indexer/metrics' },
    ]);
    expect(JSON.stringify(one('PrometheusRule'))).toContain('zoekt-index-acme-gitlab-zoekt-[0-9]+');
  });

  test('the guard has nothing to say of turning it on', () => {
    expect(summarized(compareOne(EE, spec))).toEqual([]);
  });

  test('plan search turns it on, with or without Elasticsearch', () => {
    const commands = commandsOf(planned(spec).search()).join('\n');
    expect(commands).toMatch(/statefulset\/acme-gitlab-zoekt[^]*zoekt_search_enabled: true/);
    expect(commands).not.toContain('elastic');
    const both = planned({ ...FULL, ...spec }).search();
    expect(both.phases.map(({ title }) => title)).toEqual(['Connect', 'Index', 'Exact code search']);
  });
});

test.each([
  ['a larger volume', { zoekt: { storage: { size: '100Gi' } } }, ['warning zoekt-grown:50Gi->100Gi']],
  ['another class', { zoekt: { storage: { class: 'fast' } } }, ['blocking zoekt-class:(unset)->fast']],
  ['a smaller volume', { zoekt: { storage: { size: '10Gi' } } }, ['blocking zoekt-size:50Gi->10Gi']],
  ['more nodes', { zoekt: { nodes: 2 } }, []],
  ['turning it off', {}, ['blocking zoekt-removed:on->off']],
])('the guard judges %s', (_, after, expected) => {
  expect(summarized(compareOne(BY_FIELD, { ...EE, ...after }))).toEqual(expected);
});
