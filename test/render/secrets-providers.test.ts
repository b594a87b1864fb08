import { parse } from 'yaml';
import { instance, profile } from '../support/documents';
import { withSealed } from '../support/sealed';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';

const PROVIDERS = ['external-secrets', 'sops', 'existing'];
const under = (provider, spec) =>
  synth(withSealed({ 'instances/acme.yaml': instance({ ...spec, secrets: { provider, ...spec.secrets } }) }));
const inLayer = ({ files }, layer) => [...files.keys()].filter((path) => path.includes(`/acme/${layer}/`));

test('existing emits no Secret and no layer for them, and the chart still gets their names', () => {
  const result = under('existing', {});
  expect(inLayer(result, 'secrets')).toEqual([]);
  expect(result.one('Kustomization', 'acme.backends').spec.dependsOn).toBeUndefined();
  expect(result.values().global).toMatchObject({
    redis: { auth: { secret: 'acme-redis-auth' } },
    appConfig: { object_store: { connection: { secret: 'acme-gitlab-object-storage', key: 'connection' } } },
  });
});

test('no delivered Secret inherits the annotation by which Argo CD would delete it with its ExternalSecret', () => {
  const secrets = { store: { name: 'vault' }, hostKeysSecret: 'host-keys', railsSecret: 'rails' };
  const inheriting = under('external-secrets', { secrets })
    .all('ExternalSecret')
    .filter(({ spec }) => !spec.target.template);
  // These two inherit their protection as well.
  expect(
    inheriting
      .map(({ metadata, spec }) => [
        spec.target.name,
        metadata.annotations['kustomize.toolkit.fluxcd.io/prune'],
      ])
      .sort(),
  ).toEqual([
    ['acme-redis-auth', 'disabled'],
    ['rails', 'disabled'],
  ]);
});

describe('objectStorage.identity', () => {
  const annotations = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::123456789012:role/gitlab' };
  const objectStorage = { credentialsSecret: null, identity: { annotations }, region: 'eu-west-1' };

  test.each(PROVIDERS)('under %s commits documents with no key, and annotates the accounts', (provider) => {
    const result = under(provider, { objectStorage, domains: { registry: 'registry.example.com' } });
    const document = (name) => Object.values(result.one('Secret', `acme-gitlab-${name}`).stringData)[0];
    expect(parse(document('object-storage'))).toEqual({
      provider: 'AWS',
      region: 'eu-west-1',
      use_iam_profile: true,
    });
    expect(parse(document('registry-storage'))).toEqual({
      s3: { bucket: 'acme-registry', region: 'eu-west-1', v4auth: true },
    });
    expect(document('s3cmd')).toBe('[default]\nbucket_location = eu-west-1\nmultipart_chunk_size_mb = 128\n');
    expect(result.values().global.serviceAccount).toEqual({ enabled: true, create: true, annotations });
    expect(result.one('Secret', 'acme-gitlab-s3cmd').metadata.annotations).toMatchObject({
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    });
    expect([...result.all('SecretStore'), ...result.warnings]).toEqual([]);
  });

  test("replaces a profile's keys and endpoint", () => {
    const shared = profile('minio', {
      objectStorage: { credentialsSecret: 's3', endpoint: 'http://minio:9000' },
    });
    const { files } = synth([shared, instance({ profile: 'minio', objectStorage })]);
    expect([...files].join()).not.toMatch(/minio:9000|accessKey/);
  });

  test.each([
    [{ credentialsSecret: 's3' }, 'cannot be used together with objectStorage.identity'],
    [{ endpoint: 'https://s3.example.com' }, 'cannot be used together with objectStorage.identity'],
    [{ bucketPrefix: null }, 'names no bucket'],
  ])('with %j is an error', (more, message) => {
    expect(errorsOf({ objectStorage: { ...objectStorage, ...more } })).toContainEqual(
      expect.stringContaining(message),
    );
  });

  test('warns where the region is a guess', () => {
    expect(synthOne({ objectStorage: { ...objectStorage, region: null } }).warnings).toEqual([
      expect.stringContaining('Set objectStorage.region'),
    ]);
  });
});

test.each([
  ['external-secrets', { store: { name: 'vault' } }, true],
  ['sops', {}, true],
  ['existing', {}, false],
])("%s handles the user's sign-on, CAs, Rails keys and host keys", (provider, more, delivers) => {
  const result = under(provider, {
    sso: [{ name: 'saml', secret: 'saml' }],
    customCAs: [{ secret: 'corp' }],
    secrets: { ...more, railsSecret: 'rails', hostKeysSecret: 'host-keys' },
  });
  const delivered = [
    ...result.all('Secret').map(({ metadata }) => metadata),
    ...result.all('ExternalSecret').map(({ spec }) => spec.target),
  ];
  const own = ['saml', 'corp', 'rails', 'host-keys'];
  expect(own.filter((name) => delivered.some((each) => each.name === name))).toEqual(delivers ? own : []);
  expect(result.values().global).toMatchObject({
    appConfig: { omniauth: { providers: [{ secret: 'saml', key: 'provider' }] } },
    certificates: { customCAs: [{ secret: 'corp' }] },
    railsSecrets: { secret: 'rails' },
    shell: { hostKeys: { secret: 'host-keys' } },
  });
});

describe('copyToStore', () => {
  const store = { name: 'vault', keyPrefix: '{name}/' };
  const secrets = { store, copyToStore: true };

  test('copies both Secrets once the release is ready, and never over an earlier copy', () => {
    const result = synthOne({ secrets, helm: { releaseName: 'git' } });
    expect(result.all('PushSecret').map(({ spec }) => spec)).toMatchObject(
      ['git-rails-secret', 'git-gitlab-shell-host-keys'].map((name) => ({
        updatePolicy: 'IfNotExists',
        deletionPolicy: 'None',
        secretStoreRefs: [{ kind: 'ClusterSecretStore', name: 'vault' }],
        selector: { secret: { name } },
        data: [{ match: { remoteRef: { remoteKey: `acme/${name}` } } }],
      })),
    );
    expect(inLayer(result, 'post').filter((path) => path.includes('pushsecret'))).toHaveLength(2);
    expect(result.one('Kustomization', 'acme.post').spec.dependsOn).toEqual([{ name: 'acme.release' }]);
    expect(result.one('Kustomization', 'acme.release').spec.wait).toBe(true);
  });

  test('naming the copy fetches it back, once, from the key to which it went', () => {
    const result = synthOne({ secrets: { ...secrets, railsSecret: 'acme-rails-secret' } });
    expect(result.one('PushSecret').metadata.name).toBe('acme-gitlab-shell-host-keys');
    expect(result.one('ExternalSecret', 'acme.acme-rails-secret').spec).toMatchObject({
      refreshPolicy: 'CreatedOnce',
      dataFrom: [{ extract: { key: 'acme/acme-rails-secret' } }],
    });
  });

  const entriesOf = (result) =>
    result.all('PushSecret').map(({ spec }) => spec.data[0].match.remoteRef.remoteKey);

  test('by default, instances that share a store, a prefix and a name each copy to and read their own entries', () => {
    const twins = ['a', 'b'].map((namespace) =>
      instance({ secrets: { store } }, { name: 'gitlab', namespace }),
    );
    const result = synth(twins);
    const entries = ['a', 'b'].flatMap((namespace) =>
      ['rails-secret', 'gitlab-shell-host-keys'].map(
        (keys) => `gitlab/default--${namespace}--gitlab--${keys}`,
      ),
    );
    expect(entriesOf(result)).toEqual(entries);
    expect(entriesOf(synth([twins[1]]))).toEqual(entries.slice(2));
    const readers = result.all('ExternalSecret').filter(({ metadata }) => metadata.name.endsWith('-stored'));
    expect(readers.map(({ spec }) => spec.dataFrom[0].extract.key)).toEqual(entries);
    expect(new Set(result.all('PushSecret').map(({ spec }) => spec.updatePolicy))).toEqual(
      new Set(['IfNotExists']),
    );
  });

  test('no layer waits for a copy', () => {
    const { spec } = synthOne({ secrets: { store } }).one('Kustomization', 'acme.post');
    expect([spec.wait, spec.healthChecks]).toEqual([undefined, undefined]);
  });

  test('false copies nothing', () => {
    expect(inLayer(synthOne({ secrets: { store, copyToStore: false } }), 'post')).toEqual([]);
  });

  test('two instances cannot ask for one key', () => {
    const twins = ['a', 'b'].map((namespace) => instance({ secrets }, { name: 'gitlab', namespace }));
    expect(attempt(twins).errors).toEqual([
      expect.stringContaining('the key gitlab/gitlab-rails-secret of the store vault'),
    ]);
  });
});
