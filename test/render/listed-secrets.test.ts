import { merge } from '../../src/model/json';
import { render } from '../../src/render/render';
import { accountOf } from '../../src/render/secrets/account';
import { RECIPES } from '../docs/recipes';
import { externalSecret, withObject } from '../support/objects';
import { commandsOf, planned, PROVIDERS, titlesOf } from '../plans/support';
import { compare } from '../review/compare';
import { instance, profile } from '../support/documents';
import { withSealed } from '../support/sealed';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';

const { store: STORE, sops: SOPS } = PROVIDERS;
const both = (...specs) => specs.reduce(merge);
const local = (...names) => ({ secrets: { local: names } });
const extra = (...names) => ({ secrets: { extra: names.map((name) => ({ name })) } });
const DATABASE = { postgres: { managed: false, host: 'db', port: 5432, credentialsSecret: 'db-app' } };

const entryOf = (spec, name) => accountOf(planned(spec).subject.rendered).find((each) => each.name === name);
const writersOf = ({ objects }, name) =>
  objects
    .filter(({ kind, metadata, spec }) => (kind === 'Secret' ? metadata.name : spec?.target?.name) === name)
    .map(({ kind }) => kind);

describe.each(Object.entries(RECIPES))('the extra Secret %s', (name, recipe) => {
  test.each([
    ['store', ['ExternalSecret'], `ClusterSecretStore vault: gitlab/acme/${name}`],
    ['sops', ['Secret'], `secrets/default/acme/${name}.yaml`],
    ['namespace', [], 'in the namespace'],
    ['existing', [], 'in the namespace'],
  ])('under %s is delivered, listed and rotated like any other', (provider, writers, source) => {
    const spec = both(recipe, PROVIDERS[provider]);
    const of = planned(spec);
    expect(writersOf(of.fleet, name)).toEqual(writers);
    const usedBy = expect.stringMatching(/^global\.appConfig\./);
    expect(entryOf(spec, name)).toMatchObject({ madeBy: 'user', keys: ['password'], source, usedBy });
    for (const plan of [of.rotate(), of.rotate(name)])
      expect(titlesOf(plan)).toContain(`Put it into ${name}`);
  });
});

test('an extra Secret must be sealed, with the keys that the values name', () => {
  const files = withSealed({ 'instances/acme.yaml': instance(SOPS) });
  const spec = both(RECIPES.ldap, extra('ldap'), SOPS);
  expect(attempt({ ...files, 'instances/acme.yaml': instance(spec) }).errors).toEqual([
    expect.stringMatching(/secrets\.extra: secrets\/default\/acme\/ldap\.yaml is missing/),
  ]);
  expect(entryOf(spec, 'ldap').keys).toEqual(['password']);
});

test.each(Object.keys(PROVIDERS))('under %s nothing writes a local Secret that a field names', (provider) => {
  const spec = both(DATABASE, local('db-app'), PROVIDERS[provider]);
  const of = planned(spec);
  expect(writersOf(of.fleet, 'db-app')).toEqual([]);
  expect(entryOf(spec, 'db-app')).toMatchObject({ madeBy: 'cluster', keys: ['password'] });
  expect(of.rotate().notes).toContainEqual(expect.stringContaining('"--secret db-app"'));
  expect(titlesOf(of.rotate()).join()).not.toContain('db-app');
  expect(titlesOf(of.rotate('db-app'))).toEqual([
    'Have whatever makes db-app renew it',
    "Restart GitLab's pods",
  ]);
});

test('beside a store, local credentials of object storage are read in the namespace', () => {
  const of = planned(both(STORE, local('acme-s3')));
  expect(of.fleet.one('ExternalSecret', 'acme-gitlab-s3cmd').spec).toMatchObject({
    secretStoreRef: { kind: 'SecretStore', name: of.fleet.one('SecretStore').metadata.name },
    dataFrom: [{ extract: { key: 'acme-s3' } }],
  });
  expect(of.fleet.one('Role').rules[0].resourceNames).toEqual(['acme-s3']);
  expect(commandsOf(of.rotate('acme-s3')).join()).toMatch(/annotate .*acme-gitlab-s3cmd/);
});

test("an instance's local beats its profile's extra", () => {
  const fleet = synth([
    profile('p', both(STORE, extra('ldap'))),
    instance({ profile: 'p', ...local('ldap') }),
  ]);
  expect(writersOf(fleet, 'ldap')).toEqual([]);
});

test('a Secret that an object of the user writes is local', () => {
  const spec = both(STORE, withObject(externalSecret('token')));
  const entries = accountOf(render(synthOne(spec).members[0].instance));
  expect(entries).toContainEqual(expect.objectContaining({ name: 'token', madeBy: 'cluster' }));
});

test.each(['namespace', 'existing'])('under %s it is local even where a field names it', (provider) => {
  const spec = both(DATABASE, PROVIDERS[provider], withObject(externalSecret('db-app')));
  expect(entryOf(spec, 'db-app')).toMatchObject({ madeBy: 'cluster' });
  expect(titlesOf(planned(spec).rotate('db-app'))).toContain('Have whatever makes db-app renew it');
});

test("a Secret that an object writes in another namespace is none of the instance's", () => {
  const elsewhere = (name) => withObject(merge(externalSecret(name), { metadata: { namespace: 'jobs' } }));
  expect(errorsOf(both(STORE, elsewhere('acme-s3')))).toEqual([]);
  expect(entryOf(both(STORE, elsewhere('token')), 'token')).toBeUndefined();
});

test.each([
  ['acme-s3', 'secrets', undefined],
  ['acme-s3', 'release', 'secrets'],
  ['db-app', 'release', undefined],
  ['db-app', 'post', 'release'],
  // The instance's own name stands in many fields, none of which names a Secret.
  ['acme', 'post', undefined],
])('an object that writes %s in the layer %s comes too late for: %s', (name, layer, earlier) => {
  const spec = both(STORE, DATABASE, local(name), withObject(externalSecret(name), { layer }));
  const error = new RegExp(`objects\\.mine: writes the Secret ${name} only after the layer ${earlier} `);
  expect(errorsOf(spec)).toEqual(earlier ? [expect.stringMatching(error)] : []);
});

test('the keys that cannot be replaced are not rotated, whichever list has them', () => {
  const keys = { secrets: { railsSecret: 'rails', hostKeysSecret: 'ssh' } };
  const of = planned(both(keys, extra('rails'), local('ssh')));
  expect(JSON.stringify(of.rotate())).not.toMatch(/\brails\b|secret ssh/);
  expect(() => of.rotate('ssh')).toThrow('has no credential');
});

test.each([
  [both(extra('a'), local('a')), /extra\[0\]\.name: is in secrets\.local too/],
  [extra('acme-rails-secret'), /Name it in secrets\.railsSecret/],
  [extra('acme-redis-auth'), /the Secret acme-redis-auth is used twice/],
  [local('acme-redis-auth'), /local\[0\]: is made by gitlab-fleet/],
  [both(SOPS, local('acme-s3')), /sealing cannot read it/],
  [both(STORE, withObject(externalSecret('acme-s3'))), /another writer[^]*secrets\.local/],
  [withObject(externalSecret('acme-pg-pguser-gitlab')), /another writer[^]*another name/],
])('what would have two writers, or none, is refused (%#)', (spec, message) => {
  expect(errorsOf(spec)).toContainEqual(expect.stringMatching(message));
});

test('neighbours cannot disagree on who writes a Secret', () => {
  const inTeam = (name, spec) => instance(both(STORE, spec), { name, namespace: 'team' });
  expect(attempt([inTeam('a', extra('ldap')), inTeam('b', local('ldap'))]).errors).toEqual([
    expect.stringContaining('the Secret ldap is used by both'),
  ]);
});

describe.each(['store', 'sops'])('the guard, under %s', (provider) => {
  const fleetWith = (spec) =>
    withSealed({ 'instances/acme.yaml': instance(both(PROVIDERS[provider], spec)) });
  const rulesOn = (before, after) =>
    compare(fleetWith(before), fleetWith(after)).risks.map(({ severity, rule }) => `${severity} ${rule}`);

  test.each([
    ['an extra Secret comes', {}, extra('ldap'), []],
    ['one goes', extra('ldap'), {}, ['warning secret-undelivered']],
    ['one becomes local', extra('ldap'), local('ldap'), []],
    ['a local one becomes extra', local('ldap'), extra('ldap'), ['blocking secret-taken-over']],
    [
      "a field's stops being local",
      both(DATABASE, local('db-app')),
      DATABASE,
      ['blocking secret-taken-over'],
    ],
    [
      "one that the user's object wrote becomes extra",
      withObject(externalSecret('ldap')),
      extra('ldap'),
      ['warning secret-deleted', 'blocking secret-taken-over'],
    ],
    [
      "an extra one passes to the user's object",
      extra('ldap'),
      withObject(externalSecret('ldap')),
      ['unguarded not-judged'],
    ],
    ["one of the chart's becomes extra", {}, extra('acme-gitaly-secret'), ['blocking secret-taken-over']],
  ])('%s', (_title, before, after, expected) => {
    expect(rulesOn(before, after)).toEqual(expected);
  });
});

test("the guard blocks object storage's credentials from becoming local", () => {
  const { risks } = compare([instance(STORE)], [instance(both(STORE, local('acme-s3')))]);
  expect(risks).toContainEqual(expect.objectContaining({ severity: 'blocking', rule: 'storage-source' }));
});
