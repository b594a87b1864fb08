import { asText, instance, profile, versionMap } from '../support/documents';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';

const chartOf = (result) => result.one('HelmRelease').spec.chart.spec.version;

test.each([
  ['17.11.7', '8.11.8'],
  ['stable', '9.11.14'],
  ['18.5', '9.5.7'],
  ['18', '9.11.14'],
  ['18.1', '9.1.6'],
  ['17', '8.11.8'],
])('version %s gives chart %s', (version, chart) => {
  expect(chartOf(synthOne({ version }))).toBe(chart);
});

test.each([
  ['18.10', '9.10.0'],
  ['18.0', '9.0.6'],
  ['18', '9.11.14'],
])('the unquoted version %s gives chart %s', (version, chart) => {
  const text = asText(instance({ version: 'HERE' })).replace('HERE', version);
  expect(chartOf(synth({ 'instances/acme.yaml': text }))).toBe(chart);
});

test('an unquoted version keeps its digits in a profile, and as an alias or its target', () => {
  const map = asText(versionMap({ aliases: { NAME: 'TARGET' } })).replace('NAME: TARGET', '18.20: 18.10');
  const result = synth({
    'profiles/versions.yaml': map,
    'profiles/p.yaml': asText(profile('p', { version: 'HERE' })).replace('HERE', '18.20'),
    'instances/acme.yaml': instance({ version: null, profile: 'p' }),
  });
  expect(chartOf(result)).toBe('9.10.0');
});

test('an alias beats a prefix of the same name', () => {
  const files = { 'profiles/versions.yaml': versionMap({ aliases: { 18: '18.2.8' } }) };
  expect(chartOf(synth({ ...files, 'instances/a.yaml': instance({ version: '18' }) }))).toBe('9.2.8');
});

test('no version means latest, with a warning', () => {
  const result = synthOne({ version: null });
  expect(chartOf(result)).toBe('10.6.1');
  expect(result.warnings).toEqual([expect.stringContaining('spec.version: is not set')]);
});

test.each([
  ['18.6.2', 'nearest: 18.5.7, 18.8.10'],
  ['20', 'nearest: 19.5.2, 19.6.1'],
  ['stabel', 'Did you mean "stable"?'],
  ['constructor', 'is not in the version map'],
])('the unknown version %s is an error: %s', (version, hint) => {
  expect(errorsOf({ version })).toEqual([expect.stringContaining(hint)]);
});

test('helm.version needs no map, and every other instance does', () => {
  const without = (spec) => ({ 'profiles/versions.yaml': null, 'instances/a.yaml': instance(spec) });
  expect(chartOf(synth(without({ version: null, helm: { version: '9.3.1' } })))).toBe('9.3.1');
  expect(attempt(without({})).errors).toEqual([expect.stringContaining('without a version map')]);
});

test("an instance's version beats a profile's helm.version", () => {
  expect(chartOf(synth([profile('p', { helm: { version: '9.3.1' } }), instance({ profile: 'p' })]))).toBe(
    '9.11.14',
  );
});

test("GitLab's version given as the chart's is an error", () => {
  expect(errorsOf({ helm: { version: '18.5.7' } })).toEqual([
    expect.stringContaining("takes the chart's version"),
  ]);
});

test('the map is checked: a dangling alias fails, and a chart of another minor warns while it is unused', () => {
  const map = versionMap({ aliases: { next: '18.7' }, versions: { '18.3.1': { chartVersion: '9.4.1' } } });
  const { errors, warnings } = attempt({ 'profiles/versions.yaml': map, 'instances/a.yaml': instance() });
  expect(errors).toEqual([expect.stringContaining('spec.aliases.next')]);
  expect(warnings).toEqual([expect.stringContaining('ships GitLab 18.4, not 18.3.1')]);
});

test.each(['18.11.13', '18.11', 'stable'])('%s cannot lead to a chart of another minor', (version) => {
  const map = versionMap({ versions: { '18.11.13': { chartVersion: '10.2.4' } } });
  const { errors } = attempt({ 'profiles/versions.yaml': map, 'instances/a.yaml': instance({ version }) });
  expect(errors).toContainEqual(
    expect.stringMatching(/^profiles.versions.yaml.*ships GitLab 19.2, not 18.11.13/),
  );
});

test.each([
  ['17.11', 16],
  ['18.11', 17],
  ['19.2', 17],
])('GitLab %s gets PostgreSQL %d', (version, major) => {
  expect(synthOne({ version }).one('PerconaPGCluster').spec).toMatchObject({
    postgresVersion: major,
    image: expect.stringContaining(`postgresql:${major}.`),
  });
});

test.each([
  ['17.11', 17, {}],
  ['19.2', 16, {}],
  ['18.11', 15, { managed: false, credentialsSecret: 'pg' }],
])('GitLab %s refuses PostgreSQL %d', (version, major, rest) => {
  expect(errorsOf({ version, postgres: { version: major, ...rest } })).toEqual([
    expect.stringContaining(`does not support PostgreSQL ${major}`),
  ]);
});
