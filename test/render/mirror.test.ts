import { locateIn, sourceOf } from '../../src/model/images';
import { render } from '../../src/render/render';
import { skeletonOf } from '../../src/render/secrets/skeleton';
import { accountOf } from '../../src/render/secrets/account';
import { imagesOf } from '../../src/verify/images';
import { CLOSED, MIRROR, PROXY } from '../support/closed';
import { instance, profile } from '../support/documents';
import { SHAPES } from '../support/shapes';
import { attempt, synth, synthOne } from '../support/synth';
import { attemptOn, recent, SYNCS, synthOn } from '../support/targets';

const { images } = CLOSED;
const everything = { ...SHAPES.ha('acme'), monitoring: { enabled: true } };

/** Whatever stands under a key named `image` in the objects, which asks no vendor. */
const imagesIn = (objects) =>
  [...JSON.stringify(objects).matchAll(/"image(?:Name)?":"([^"]+)"/g)].map(([, image]) => image);

test.each([
  ['quay.io/opstree/redis:v7', 'quay.io/opstree/redis:v7', 'quay.io/opstree/redis:v7'],
  ['redis:7.2', 'docker.io/library/redis:7.2', 'docker.io/library/redis:7.2'],
  ['valkey/valkey@sha256:ab', 'docker.io/valkey/valkey@sha256:ab', 'docker.io/valkey/valkey@sha256:ab'],
  ['old.example:5000/a__1/b:1', 'old.example__5000/a__1/b:1', 'old.example:5000/a__1/b:1'],
  [`${MIRROR}-other/b:1`, `${MIRROR}-other/b:1`, `${MIRROR}-other/b:1`],
  [`${MIRROR}/mine/redis:7`, 'mine/redis:7', undefined],
])('%s has the place %s, and the source %s', (image, place, source) => {
  expect(locateIn(MIRROR)(image)).toBe(`${MIRROR}/${place}`);
  expect(sourceOf(MIRROR, `${MIRROR}/${place}`)).toBe(source);
});

describe.each(Object.entries(SYNCS))('under %s', (_, cluster) => {
  test.each([
    ['replicated backends', everything],
    ['CloudNativePG', { ...SHAPES.cnpg(), monitoring: { enabled: true } }],
    ['a cache', { redis: { cache: { managed: true } } }],
    ['an image of your own', { redis: { image: 'valkey/valkey:8.0' }, monitoring: { enabled: true } }],
  ])('with %s, every image moves and is listed', (_, spec) => {
    const { objects, members } = synthOn(cluster, [recent({ ...spec, images })]);
    const named = imagesIn(objects);
    expect(named.length).toBeGreaterThan(3);
    expect(named.filter((image) => !image.startsWith(`${MIRROR}/`))).toEqual([]);
    expect(imagesOf(render(members[0].instance), []).map(({ image }) => image)).toEqual(
      expect.arrayContaining(named),
    );
  });
});

test('every backend and Job pulls with the Secret', () => {
  const { one, all } = synthOn(SYNCS.argocd, [recent({ ...everything, images })]);
  const specs = [
    one('PerconaPGCluster').spec,
    one('RedisReplication').spec.kubernetesConfig,
    one('RedisSentinel').spec.kubernetesConfig,
    one('Elasticsearch').spec.nodeSets[0].podTemplate.spec,
    all('Job')[0].spec.template.spec,
  ];
  for (const spec of specs) expect(spec.imagePullSecrets).toEqual([{ name: 'harbor' }]);
  expect(one('Elasticsearch').spec.image).toBe(
    `${MIRROR}/docker.elastic.co/elasticsearch/elasticsearch:8.19.0`,
  );
});

test('the pull Secret has its type from a store and in a skeleton', () => {
  const { one, members } = synthOne({ images, secrets: { store: { name: 'vault' } } });
  expect(one('ExternalSecret', 'acme.harbor').spec.target.template.type).toBe(
    'kubernetes.io/dockerconfigjson',
  );
  const entry = accountOf(render(members[0].instance)).find(({ name }) => name === 'harbor');
  expect(skeletonOf(members[0].instance, entry)).toContain('type: kubernetes.io/dockerconfigjson');
});

test("a profile's own repository and pull Secret are not replaced", () => {
  const values = {
    gitlab: { kas: { image: { repository: 'quay.io/corp/kas' } } },
    global: { image: { pullSecrets: [{ name: 'quay' }] } },
  };
  const fleet = synth([profile('base', { helm: { values } }), instance({ profile: 'base', images })]);
  expect(fleet.values().gitlab.kas.image.repository).toBe('quay.io/corp/kas');
  expect(fleet.values().global.image.pullSecrets).toEqual([{ name: 'quay' }, { name: 'harbor' }]);
  expect(fleet.warnings).toEqual([expect.stringContaining(`write ${MIRROR}/quay.io/corp/kas`)]);
});

describe('operators', () => {
  const valuesOf = (fleet, chart) =>
    fleet.all('HelmRelease').find(({ spec }) => spec.chart.spec.chart === chart).spec.values;
  const pull = [{ name: 'harbor' }];

  test("each chart gets the cluster's mirror, and External Secrets its proxy", () => {
    const cluster = {
      operators: 'helm',
      release: 'gitlab-operator',
      defaults: { images, proxy: CLOSED.proxy },
    };
    const fleet = synthOn(cluster, [recent({ ...everything, images: { mirror: 'other.example' } })]);
    expect(valuesOf(fleet, 'pg-operator')).toEqual({
      watchAllNamespaces: true,
      operatorImageRepository: `${MIRROR}/docker.io/percona/percona-postgresql-operator`,
      imagePullSecrets: pull,
    });
    expect(valuesOf(fleet, 'redis-operator').redisOperator).toMatchObject({
      imageName: `${MIRROR}/quay.io/opstree/redis-operator`,
      imagePullSecrets: pull,
    });
    expect(valuesOf(fleet, 'eck-operator').image.repository).toBe(
      `${MIRROR}/docker.elastic.co/eck/eck-operator`,
    );
    expect(valuesOf(fleet, 'gitlab-operator').image).toEqual({
      registry: `${MIRROR}/registry.gitlab.com`,
      pullSecrets: pull,
    });
    const { global, extraEnv } = valuesOf(fleet, 'external-secrets');
    expect(global.repository).toBe(`${MIRROR}/ghcr.io/external-secrets/external-secrets`);
    expect(extraEnv).toContainEqual({ name: 'HTTPS_PROXY', value: PROXY });
    expect(extraEnv).toContainEqual({ name: 'NO_PROXY', value: expect.stringContaining('169.254.170.23') });
  });

  test("the archiver's image, which its plugin adds to PostgreSQL's pods, moves and is listed", () => {
    const fleet = synthOn({ operators: 'helm' }, [recent({ ...SHAPES.cnpg(), images })]);
    expect(valuesOf(fleet, 'plugin-barman-cloud').sidecarImage.registry).toBe(`${MIRROR}/ghcr.io`);
    expect(imagesOf(render(fleet.members[0].instance), []).map(({ image }) => image)).toContainEqual(
      expect.stringContaining(`${MIRROR}/ghcr.io/cloudnative-pg/plugin-barman-cloud-sidecar:v`),
    );
  });

  test('without one, they follow the instances, which must agree', () => {
    expect(
      valuesOf(synthOn({ operators: 'helm' }, [recent({ images })]), 'pg-operator').imagePullSecrets,
    ).toEqual(pull);
    const { errors } = attemptOn({ operators: 'helm' }, [
      recent({}, { name: 'a' }),
      recent({ images }, { name: 'b' }),
    ]);
    expect(errors).toEqual([
      expect.stringMatching(/spec\.images.*is used by both.*clusters\.main\.defaults/s),
    ]);
  });

  test('a chart whose image is not known warns that the mirror keeps the pinned one', () => {
    const cluster = { operators: 'helm', operatorVersions: { 'cloudnative-pg': '0.30.0' } };
    const warningsOf = (spec) => synthOn(cluster, [recent({ ...SHAPES.cnpg(), ...spec })]).warnings;
    expect(warningsOf({ images })).toEqual([
      expect.stringMatching(/cloudnative-pg:1\.30\.0 under the chart cloudnative-pg 0\.30\.0/),
    ]);
    expect(warningsOf({})).toEqual([]);
  });

  test('OLM needs a catalog of your own', () => {
    expect(synthOn({ operators: 'olm' }, [recent({ images })]).warnings).toEqual([
      expect.stringContaining('olm.catalog'),
    ]);
    expect(
      synthOn({ operators: 'olm', olm: { catalog: 'mirrored' } }, [recent({ images })]).warnings,
    ).toEqual([]);
  });
});

test.each([
  ['images.mirror', { images: { mirror: 'https://harbor.example.com' } }, 'no scheme'],
  ['images.mirror', { images: { mirror: 'harbor/gitlab' } }, 'Give a registry'],
  ['proxy.url', { proxy: { url: 'proxy.example.com:3128' } }, 'Give a URL'],
  ['proxy.url', { proxy: { url: 'http://proxy.example.com:99999' } }, 'Give a URL'],
  ['proxy.url', { proxy: { url: 'http://me:hunter2@proxy.example.com' } }, 'no login'],
  ['proxy.url', { proxy: { noProxy: ['a.example'] } }, 'is required'],
  ['proxy.noProxy[0]', { proxy: { url: PROXY, noProxy: ['*.corp.example'] } }, 'as .corp.example'],
  [
    'networkPolicy.egressTo[0].cidr',
    { networkPolicy: { enabled: true, egressTo: [{ cidr: '10.0.0.5' }] } },
    '/32',
  ],
  ['networkPolicy.egressTo[0]', { networkPolicy: { enabled: true, egressTo: [{}] } }, 'names nobody'],
  [
    'networkPolicy.dns[0].cidr',
    { networkPolicy: { enabled: true, dns: [{ cidr: '10.0.0.0/8', namespace: 'a' }] } },
    'two entries',
  ],
])('a wrong %s is an error with its line and fix', (field, spec, fix) => {
  const { errors } = attempt([instance(spec)]);
  for (const error of errors)
    expect(error.replace(/:\d+:\d+:/, '')).toContain(`instances/fleet.yaml error: spec.${field}:`);
  expect(errors.at(-1)).toContain(fix);
  expect(errors.join()).not.toContain('hunter2');
});
