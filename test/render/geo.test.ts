import { merge } from '../../src/model/json';
import { render } from '../../src/render/render';
import { accountOf } from '../../src/render/secrets/account';
import { CLUSTERS, PROVIDERS } from '../plans/support';
import { GEO, geoFleet, geoPair, inTwoClusters, member, PRIMARY } from '../support/geo';
import { withSealed } from '../support/sealed';
import { PLACEMENT } from '../support/shapes';
import { attempt, synth } from '../support/synth';
import { releasesIn, valuesOf } from '../support/targets';

const secondaryIn = ({ members }) => members.find(({ instance }) => instance.name === 'dr');
const ofChart = (geo) => ({ helm: { values: { global: { geo } } } });
const NO_STORE = { secrets: { store: null } };
const SOURCES = { store: /vault: gitlab\/dr\/geo-db$/, sops: /^secrets\/.*geo-db/ };

describe.each(Object.keys(CLUSTERS))('under %s', (cluster) => {
  test.each(Object.keys(PROVIDERS))(
    'with secrets from %s the fields give the values that they replace',
    (provider) => {
      const both = [NO_STORE, PROVIDERS[provider], { version: '19.2', placement: PLACEMENT }].reduce(merge);
      const [fields, values] = ['fields', 'values'].map((way) =>
        synth(withSealed(geoFleet(way, both, both, CLUSTERS[cluster]))),
      );
      expect(releasesIn(fields).map(valuesOf)).toEqual(releasesIn(values).map(valuesOf));
      expect(releasesIn(fields).map((release) => valuesOf(release).global.geo.role)).toEqual([
        'primary',
        'secondary',
      ]);
      expect([fields, values].map((fleet) => secondaryIn(fleet).primary.instance.id)).toEqual([
        PRIMARY,
        PRIMARY,
      ]);
      const entries = accountOf(render(secondaryIn(fields).instance));
      expect(entries.find(({ name }) => name === 'geo-db')).toMatchObject({
        keys: ['password'],
        source: expect.stringMatching(SOURCES[provider] ?? /^in the namespace$/),
      });
    },
  );
});

test.each(['fields', 'values'])('a sound pair by %s has no warning', (way) => {
  expect(synth(geoFleet(way)).warnings).toEqual([]);
});

describe('the primary of a secondary that names none', () => {
  const own = { secrets: { store: { keyPrefix: '{name}/' } } };
  const primaryAmong = (...documents) => secondaryIn(synth(inTwoClusters(documents))).primary?.instance.name;

  test('is the instance whose Rails keys it reads, even with no Geo values', () => {
    const other = member('other', 'eu', GEO.values.primary, own);
    expect(primaryAmong(member('acme', 'eu'), other, member('dr', 'us', GEO.values.secondary))).toBe('acme');
  });

  test('is not guessed among two, and a warning says so', () => {
    const primaries = ['a', 'b'].map((name) => member(name, 'eu', GEO.values.primary, own));
    const fleet = synth(inTwoClusters([...primaries, member('dr', 'us', GEO.values.secondary)]));
    expect(secondaryIn(fleet).primary).toBeUndefined();
    expect(fleet.warnings).toEqual([expect.stringMatching(/dr\.yaml:\d+:\d+.*primary is not known/s)]);
  });

  test('may be outside the fleet, if the fields leave it out', () => {
    expect(primaryAmong(...geoPair('fields', own, { geo: { primary: null } }))).toBeUndefined();
  });
});

test('one name serves a pair in two clusters', () => {
  const [primary, secondary] = geoPair('fields');
  const twin = { ...secondary, metadata: primary.metadata };
  const { members } = synth({ ...inTwoClusters([primary]), 'instances/twin.yaml': twin });
  expect(members.map(({ primary: its }) => its?.instance.id)).toEqual([undefined, PRIMARY]);
});

const UNIFIED = { domains: { gitlab: 'git.acme.example.com' } };

test("a secondary may answer on its primary's domain", () => {
  expect(synth(geoFleet('fields', {}, UNIFIED)).warnings).toEqual([]);
});

test.each([
  [{ geo: { primary: 'acne' } }, /geo\.primary.*no other instance "acne".*Did you mean "acme"/s],
  [{ geo: { primary: 'dr' } }, /geo\.primary.*no other instance "dr"/s],
  [{ geo: { role: null } }, /geo\.role.*is required/s],
  [{ geo: { role: 'primary', trackingDatabase: null } }, /geo\.primary.*only to a secondary/s],
  [{ geo: { trackingDatabase: null } }, /trackingDatabase.*required on a secondary/s],
  [{ geo: { nodeName: 'dr: #1' } }, /geo\.nodeName/],
  [{ geo: { nodeName: 'No' } }, /geo\.nodeName/],
  [{ edition: 'ce' }, /only in the Enterprise Edition/],
  [
    { postgres: { managed: true, host: null, credentialsSecret: null } },
    /postgres\.managed.*streaming replica/s,
  ],
  [{ secrets: { railsSecret: null } }, /Rails keys of its own/],
  [ofChart({ role: 'primary' }), /helm\.values\.global\.geo\.role.*not the secondary/s],
  [{ ...UNIFIED, geo: { nodeName: null } }, /could not tell the two apart/],
  [{ ...UNIFIED, cluster: 'eu' }, /the domain git\.acme\.example\.com is used by both/],
  [
    { geo: { trackingDatabase: { host: 'pg.dr.example.com', database: 'gitlabhq_production' } } },
    /gitlabhq_production at pg\.dr\.example\.com:5432 is used twice/,
  ],
])('a secondary with %j is refused', (spec, message) => {
  expect(attempt(geoFleet('fields', {}, spec)).errors).toEqual([expect.stringMatching(message)]);
});

test('a secondary of a secondary is refused', () => {
  const third = member('far', 'us', GEO.fields.secondary, {
    geo: { primary: 'dr', trackingDatabase: { database: 'far' } },
  });
  expect(attempt(inTwoClusters([...geoPair('fields'), third])).errors).toEqual([
    expect.stringContaining('us/dr/dr is a secondary too'),
  ]);
});

test.each([
  [{}, { version: '18.8' }, /is 18\.8\.10 while its Geo primary eu\/acme\/acme is on 18\.11\.13/],
  [{}, { backup: { schedule: '0 2 * * *' } }, /cannot take on a Geo secondary/],
  [{}, { edition: 'ce' }, /only in the Enterprise Edition/],
  [{}, { secrets: { railsSecret: 'other' } }, /gitlab\/other in the store.*gitlab\/rails/],
  [{}, { postgres: { host: null } }, /may share .* the PostgreSQL server that a Secret names/],
  [{ postgres: { version: 17 } }, { postgres: { version: 16 } }, /replica cannot follow another major/],
  [{ gitaly: { shards: ['default', 'b'] } }, {}, /storages that this instance lacks: b/],
])('chart values with %j and %j only warn', (primary, secondary, message) => {
  expect(synth(geoFleet('values', primary, secondary)).warnings).toEqual([expect.stringMatching(message)]);
});

test('keys that are copied by hand need no other value', () => {
  const secrets = { railsSecret: null, local: ['dr-rails-secret'] };
  const fleet = synth(geoFleet('fields', {}, { secrets }));
  expect([fleet.warnings, fleet.values('dr').global.railsSecrets]).toEqual([[], undefined]);
});
