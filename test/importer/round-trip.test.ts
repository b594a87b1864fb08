import fc from 'fast-check';
import { merge } from '../../src/model/json';
import { render } from '../../src/render/render';
import { MACHINES, ROUTED } from '../support/large';
import { anyValues } from '../support/awkward';
import { certificate } from '../support/certificate';
import { CLOSED } from '../support/closed';
import { CLOUDS, onCloud } from '../support/clouds';
import { instance } from '../support/documents';
import { inTwoClusters, member } from '../support/geo';
import { imported } from '../support/imports';
import { EXTERNAL, withDatabase } from '../support/registry';
import { SHAPES } from '../support/shapes';
import { attempt, synth } from '../support/synth';
import { releasesIn, TARGETS } from '../support/targets';

const SPECS = {
  ...Object.fromEntries(Object.entries(SHAPES).map(([shape, spec]) => [shape, spec('acme')])),
  ...Object.fromEntries(Object.keys(CLOUDS).map((cloud) => [cloud, onCloud(cloud)])),
  closed: CLOSED,
  'external Gitaly': { gitaly: MACHINES },
  'routed Sidekiq': { components: { sidekiq: ROUTED } },
  'registry database': withDatabase(EXTERNAL),
};

const comparable = ({ valuesFrom, ...release }) => ({ ...release, valuesFrom: new Set(valuesFrom) });

function expectRoundTrip(spec, files = {}) {
  const ours = synth({ ...files, 'instances/acme.yaml': instance(spec) });
  const { adopted, concerns, spec: found } = imported(releasesIn(ours), { files });
  expect(concerns).toEqual([]);
  expect(comparable(adopted().release)).toEqual(comparable(render(ours.members[0].instance).release));
  return found;
}

test.each(Object.entries(SPECS))('the release of "%s" is imported to the same values', (_title, spec) => {
  expectRoundTrip({ ...spec, version: '19.2' });
});

test.each(TARGETS)('so is one under %s', (_title, cluster) => {
  const spec = { ...SHAPES.existing('acme'), version: '19.2' };
  expectRoundTrip(spec, { 'fleet.yaml': { clusters: { main: cluster } } });
});

test('so is any mix of them, on any chart, with any values of its own', () => {
  const mixes = fc.record({
    parts: fc.shuffledSubarray(Object.values(SPECS), { minLength: 1, maxLength: 3 }),
    version: fc.constantFrom('17.11', '18.11', '19.6'),
    own: anyValues.filter((values) => !JSON.stringify(values).includes('${')),
  });
  const holds = fc.property(mixes, ({ parts, own, ...fields }) => {
    const spec = [...parts, fields, { helm: { values: { own } } }].reduce(merge);
    fc.pre(attempt([instance(spec)]).errors.length === 0);
    expectRoundTrip(spec);
  });
  fc.assert(holds, { numRuns: 10, seed: 15 });
});

test('external backends come back as fields, with nothing left for helm.values', () => {
  const { postgres, redis, smtp, helm } = expectRoundTrip({
    ...SHAPES.external('acme'),
    objectStorage: SHAPES.existing('acme').objectStorage,
  });
  expect(postgres).toMatchObject({ host: 'pooler.acme.example.com', port: 6432, sslMode: 'verify-full' });
  expect(redis).toMatchObject({ tls: true, sentinel: { masterName: 'acme', passwordKey: 'sentinel' } });
  expect(smtp).toMatchObject({ host: 'relay.example.com', security: 'none' });
  expect(helm).toEqual({ releaseName: 'acme' });
});

describe('the backup job', () => {
  test('comes back as fields, with its script', () => {
    const backup = { keep: 3, recipient: certificate('ec') };
    const { spec, adopted } = imported(releasesIn(synth([instance({ ...SHAPES.existing('acme'), backup })])));
    expect(spec.backup).toEqual(backup);
    expect(spec.helm).toEqual({ releaseName: 'acme' });
    expect(adopted().fleet.one('ConfigMap', 'acme-backup-job').data['backup-job.sh']).toContain('back_up()');
  });

  test("keeps the script that a standby's toolbox refers to", () => {
    const standby = member('drill', 'us', { objectStorage: { backupsFrom: 'acme' } });
    const releases = releasesIn(synth(inTwoClusters([member('acme', 'eu'), standby])));
    const { adopted } = imported(releases.filter(({ metadata }) => metadata.name === 'drill'));
    expect(adopted().fleet.one('ConfigMap', 'drill-backup-job').data['backup-job.sh']).toContain('back_up()');
  });
});
