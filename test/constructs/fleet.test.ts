import { App, Chart, JsonPatch, Lazy, Size, Testing, YamlOutputType } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { parseAllDocuments } from 'yaml';
import { Fleet, GitlabInstance, GitlabProfile, GitlabVersionMap } from '../..';
import { instance, profile, versionMap } from '../support/documents';
import { readTree, tempFleet, tempFolder } from '../support/folder';
import { SYNCS } from '../support/targets';

const parsed = (text) => parseAllDocuments(text).map((document) => document.toJS());
const one = (objects, kind, name) => {
  const found = objects.filter(
    (each) => each.kind === kind && (name ?? each.metadata.name) === each.metadata.name,
  );
  expect(found).toHaveLength(1);
  return found[0];
};

/** A Fleet with the instance `acme` in the namespace `team`. */
function fleetWith(spec = {}, files = {}, props = {}) {
  const fleet = new Fleet({ root: tempFleet(files), ...props });
  const gitlab = new GitlabInstance(fleet, 'acme', {
    metadata: { namespace: 'team' },
    ...instance().spec,
    ...spec,
  });
  const objects = () => parsed(fleet.synthYaml());
  return { fleet, gitlab, objects, release: () => one(objects(), 'HelmRelease').spec };
}

const withProfile = (defaults) => [{ profile: 'p' }, { 'profiles/p.yaml': profile('p', defaults) }];
const label = (key) => JsonPatch.add(`/metadata/labels/${key}`, 'yes');

describe('a layer', () => {
  test("publishes cdk8s-plus constructs in the instance's namespace, under names without a hash", () => {
    const { fleet, gitlab } = fleetWith();
    const config = new kplus.ConfigMap(gitlab.layer('backends'), 'Motd', { data: { text: '{name}' } });
    const bot = new kplus.Deployment(gitlab.layer('post'), 'bot', {
      containers: [{ image: 'bot', portNumber: 80 }],
    });
    bot.containers[0].mount('/etc/motd', kplus.Volume.fromConfigMap(bot, 'motd', config));
    bot.exposeViaService();
    gitlab.retain(config);
    const stderr = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
    fleet.synth();
    stderr.mockRestore();

    const read = (path) => parsed(readTree(fleet.root)[`dist/default/team/acme/${path}.yaml`])[0];
    expect(read('backends/configmap-acme-motd')).toMatchObject({
      metadata: { namespace: 'team', annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } },
      data: { text: '{name}' },
    });
    const { metadata, spec } = read('post/deployment-acme-bot');
    expect(metadata.annotations).not.toHaveProperty(['kustomize.toolkit.fluxcd.io/prune']);
    expect(spec.template.spec.volumes[0].configMap.name).toBe('acme-motd');
    expect(read('post/service-acme-bot-service').spec.selector).toEqual(spec.selector.matchLabels);
  });

  test('refuses a Secret, and shows none of it', () => {
    const { gitlab } = fleetWith();
    new kplus.Secret(gitlab.layer('secrets'), 'token', { stringData: { a: 'hunter2' } });
    expect(() => gitlab.toJson()).toThrow(/^(?![^]*hunter2).*secrets\/token.*a plaintext Secret/);
  });

  test('must be one of the four, and is the only place for an object', () => {
    const { fleet, gitlab, objects } = fleetWith();
    expect(() => gitlab.layer('relase')).toThrow('"release"');
    const stray = new kplus.ConfigMap(new Chart(gitlab, 'chart'), 'map');
    expect(() => gitlab.retain(stray)).toThrow('is in no layer');
    expect(objects).toThrow('acme/chart/map/Resource: a Fleet publishes only');
    expect(readTree(fleet.root)).not.toHaveProperty(['dist/default/kustomization.yaml']);
  });
});

describe('patches', () => {
  const shared = withProfile({
    patches: [{ target: { kind: 'HelmRelease' }, patch: [label('profile')._toJson()] }],
  });
  const labelsOf = ({ objects }) =>
    Object.keys(one(objects(), 'HelmRelease').metadata.labels).slice(1).sort();

  test("addJsonPatch adds to a profile's, and the prop, which takes JsonPatch, replaces them", () => {
    const inheriting = fleetWith(...shared);
    const patches = [{ target: { kind: 'HelmRelease' }, patch: [label('prop')] }];
    const replacing = fleetWith({ ...shared[0], patches }, shared[1]);
    for (const { gitlab } of [inheriting, replacing])
      gitlab.addJsonPatch({ kind: 'HelmRelease' }, label('call'));
    expect(labelsOf(inheriting)).toEqual(['call', 'profile']);
    expect(labelsOf(replacing)).toEqual(['call', 'prop']);
  });

  test('an error points at the call, or at the profile', () => {
    const { gitlab } = fleetWith(
      ...withProfile({ patches: [{ target: { kind: 'Nope' }, patch: [label('a')._toJson()] }] }),
    );
    const here = new Error();
    gitlab.addJsonPatch({ kind: 'HelmRelease' }, JsonPatch.remove('/spec/nothing'));
    const line = Number(/fleet\.test\.ts:(\d+)/.exec(here.stack)[1]) + 1;
    expect(() => gitlab.toJson()).toThrow(
      new RegExp(`fleet.test.ts:${line}:\\d+: error: spec.patches\\[0\\]`),
    );
    expect(() => gitlab.toJson()).toThrow(/profiles\/p\.yaml:\d+:\d+: error: spec.defaults.patches\[0\]/);
  });
});

describe('names', () => {
  test('follow a profile in a file, and name objects that are there', () => {
    const { gitlab, release } = fleetWith(...withProfile({ helm: { releaseName: 'gl' } }));
    const { url, namespace, releaseName, services, secrets } = gitlab;
    expect([url, namespace, releaseName]).toEqual(['https://git.acme.example.com', 'team', 'gl']);
    expect(services).toMatchObject({ webservice: 'gl-webservice-default', registry: undefined });
    const { psql, redis } = release().values.global;
    expect([psql.host, redis.host]).toEqual(
      [services.postgres, services.redis].map((name) => `${name}.team.svc`),
    );
    expect(secrets).toMatchObject({
      rails: 'gl-rails-secret',
      postgres: psql.password.secret,
      redis: 'acme-redis-auth',
    });
  });

  test('cannot be read before the profile is declared', () => {
    const { fleet, gitlab } = fleetWith({ profile: 'late' });
    expect(() => gitlab.url).toThrow(/no profile "late"[^]*declare those before/);
    new GitlabProfile(fleet, 'late', { defaults: { helm: { releaseName: 'gl' } } });
    expect(gitlab.releaseName).toBe('gl');
  });

  test('one that changes after it was read is an error', () => {
    const { gitlab, objects } = fleetWith();
    expect(gitlab.releaseName).toBe('acme');
    gitlab.addJsonPatch({ kind: 'HelmRelease' }, JsonPatch.add('/spec/releaseName', 'other'));
    expect(objects).toThrow('[acme] its releaseName changed after it was read');
  });
});

describe('tokens', () => {
  test('resolve at synthesis, wherever they stand, and may read the names', () => {
    let late = 'early';
    const values = {
      late: Lazy.any({ produce: () => late }),
      own: Lazy.any({ produce: () => of.gitlab.url }),
      implicit: { resolve: () => ({ nested: Lazy.any({ produce: () => 1 }) }) },
      quantity: kplus.k8s.Quantity.fromString('1Gi'),
      kept: null,
    };
    const of = fleetWith({ edition: Lazy.any({ produce: () => 'ee' }), helm: { values } });
    expect(of.gitlab.releaseName).toBe('acme');
    late = 'late';
    expect(of.release().values).toMatchObject({
      global: { edition: 'ee' },
      ...{ late: 'late', own: of.gitlab.url, implicit: { nested: 1 }, quantity: '1Gi', kept: null },
    });
  });

  test("a Fleet's resolvers reach props and layers", () => {
    const resolve = (context) =>
      context.value === '$REGION' && context.replaceValue(`eu of ${context.obj.kind}`);
    const of = fleetWith({ helm: { values: { region: '$REGION' } } }, {}, { resolvers: [{ resolve }] });
    new kplus.ConfigMap(of.gitlab.layer('release'), 'map', { data: { region: '$REGION' } });
    expect(of.release().values.region).toBe('eu of GitlabInstance');
    expect(one(of.objects(), 'ConfigMap', 'acme-map').data.region).toBe('eu of ConfigMap');
  });

  test.each([Size.gibibytes(1), new Map(), () => 1, 1n])(
    'what YAML cannot hold is an error (%#)',
    (value) => {
      expect(fleetWith({ helm: { values: { value } } }).objects).toThrow(
        /fleet\.test\.ts:\d+:\d+: error: spec\.helm\.values\.value: is a \w+, which YAML cannot hold/,
      );
    },
  );

  test('one that the names need cannot read them', () => {
    const of = fleetWith({ domains: { gitlab: Lazy.any({ produce: () => of.gitlab.url }) } });
    expect(of.objects).toThrow('its url depends on a token');
  });

  test('plain props are taken as they are at construction, and so are dates and objects of a class', () => {
    class Env {
      value = 'x';
    }
    const values = { count: 1, env: new Env(), at: new Date(0) };
    const { release } = fleetWith({ helm: { values } });
    values.count = 2;
    expect(release().values).toMatchObject({ count: 1, env: { value: 'x' }, at: '1970-01-01T00:00:00.000Z' });
  });
});

test('a failing validation stops the synthesis', () => {
  const { gitlab, objects } = fleetWith();
  gitlab.node.addValidation({ validate: () => ['needs an owner'] });
  expect(objects).toThrow('[acme] needs an owner');
  expect(() => gitlab.toJson()).toThrow('[acme] needs an owner');
});

test.each([
  ['flux', 'release', 'backends', true],
  ['flux', 'post', 'instance', true],
  ['flux', 'instance', 'secrets', true],
  ['flux', 'instance', 'profile', true],
  ['flux', 'secrets', 'release', false],
  ['flux', 'release', 'release', false],
  ['flux', 'instance', 'neighbour', false],
  ['argocd', 'post', 'backends', true],
  ['argocd', 'post', 'instance', false],
])('under %s, a dependency of %s on %s is honoured: %s', (sync, from, to, isHonoured) => {
  const objectStorage = { ...instance().spec.objectStorage, endpoint: 'https://s3.test', region: 'eu' };
  const { fleet, gitlab, objects } = fleetWith(
    { objectStorage },
    { 'fleet.yaml': { clusters: { main: SYNCS[sync] } } },
  );
  const others = {
    instance: () => gitlab,
    profile: () => new GitlabProfile(fleet, 'p', {}),
    neighbour: () => new GitlabInstance(fleet, 'other', instance({}, { name: 'other' }).spec),
  };
  const make = (what, id) => others[what]?.() ?? new kplus.ConfigMap(gitlab.layer(what), id);
  make(from, 'a').node.addDependency(make(to, 'b'));
  if (isHonoured) expect(objects).not.toThrow();
  else expect(objects).toThrow(/cannot have \S+ wait for/);
});

test('toJson gives what synthesis publishes of that instance', () => {
  const { gitlab, objects } = fleetWith(...withProfile({ edition: 'ee' }));
  new kplus.ConfigMap(gitlab.layer('post'), 'map');
  expect(gitlab.toJson()).toHaveLength(objects().length);
  expect(gitlab.toJson()).toEqual(expect.arrayContaining(objects()));
});

describe('in a plain App', () => {
  function declare(scope, spec = {}) {
    new GitlabVersionMap(scope, 'versions', versionMap().spec);
    const values = { lazy: Lazy.any({ produce: () => 1 }) };
    const gitlab = new GitlabInstance(scope, 'acme', { ...instance(spec).spec, helm: { values } });
    const map = new kplus.ConfigMap(gitlab.layer('release'), 'map', { data: { url: gitlab.url } });
    gitlab.addJsonPatch({ kind: 'ConfigMap', name: map.name }, JsonPatch.copy('/data/url', '/data/copy'));
    return gitlab;
  }
  const DATA = { url: 'https://git.acme.example.com', copy: 'https://git.acme.example.com' };

  test.each(['FILE_PER_CHART', 'FOLDER_PER_CHART_FILE_PER_RESOURCE'])(
    '%s has each object once, patched',
    (type) => {
      const app = new App({ outdir: tempFolder(), yamlOutputType: YamlOutputType[type] });
      const gitlab = declare(new Chart(app, 'chart'));
      app.synth();
      const objects = Object.values(readTree(app.outdir)).flatMap(parsed);
      expect(one(objects, 'ConfigMap', 'acme-map').data).toEqual(DATA);
      expect(one(objects, 'HelmRelease').spec.values.lazy).toBe(1);
      expect(gitlab.toJson()).toHaveLength(objects.length);
      expect(gitlab.toJson()).toEqual(expect.arrayContaining(objects));
      expect(() => gitlab.addJsonPatch({ kind: 'HelmRelease' }, label('a'))).toThrow('too late');
    },
  );

  test('Testing.synth shows a layer, which is empty once the instance is retired', () => {
    expect(Testing.synth(declare(Testing.app()).layer('release'))).toMatchObject([{ data: DATA }]);
    expect(Testing.synth(declare(Testing.app(), { retired: true }).layer('release'))).toEqual([]);
  });
});
