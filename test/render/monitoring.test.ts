import { longestPause } from '../../src/render/monitoring/schedule';
import { synthOne } from '../support/synth';

const monitored = (spec = {}) => synthOne({ monitoring: { enabled: true }, ...spec });
const monitoringObjects = ({ objects }) =>
  objects.filter(({ apiVersion }) => apiVersion === 'monitoring.coreos.com/v1');
const rules = (result) =>
  Object.fromEntries(result.one('PrometheusRule').spec.groups[0].rules.map((rule) => [rule.alert, rule]));
const cron = (settings) => ({ helm: { values: { gitlab: { toolbox: { backups: { cron: settings } } } } } });

test('is off unless asked for', () => {
  const result = synthOne();
  expect(monitoringObjects(result)).toEqual([]);
  expect(result.values().global.monitoring).toBeUndefined();
});

test('a retired instance keeps no monitor or alert', () => {
  expect(monitoringObjects(monitored({ retired: true }))).toEqual([]);
});

test('Flux deletes the layer that holds them when the instance is retired', () => {
  const { files, one } = monitored();
  const paths = [...files.keys()].filter((path) => /(monitor|prometheusrule)-/.test(path));
  expect(paths).toEqual(Array(3).fill(expect.stringContaining('/release/')));
  const { prune, deletionPolicy } = one('Kustomization', 'acme.release').spec;
  expect({ prune, deletionPolicy }).toEqual({ prune: true, deletionPolicy: undefined });
});

test('every object has the labels', () => {
  const objects = monitoringObjects(
    monitored({ monitoring: { enabled: true, labels: { release: 'stack' } } }),
  );
  expect(objects.map(({ metadata }) => metadata.labels.release)).toEqual(Array(5).fill('stack'));
});

test('external backends have no monitor, and no alert that would always fire', () => {
  const external = { managed: false, credentialsSecret: 'login', host: 'db.example.com' };
  const result = monitored({ postgres: external, redis: external });
  expect(result.all('PodMonitor')).toEqual([]);
  expect(Object.keys(rules(result))).toEqual([
    'GitLabDown',
    'GitLabFailingRequests',
    'GitLabBackupFailed',
    'GitLabBackupTooOld',
    'GitLabVolumeNearlyFull',
    'GitLabSidekiqBacklog',
  ]);
});

test.each([
  ['standalone', 'Redis'],
  ['ha', 'RedisReplication'],
])('a %s Redis runs the exporter that its monitor selects', (topology, kind) => {
  const { one } = monitored({ redis: { topology } });
  const { metadata, spec } = one(kind);
  expect(spec.redisExporter.enabled).toBe(true);
  expect(one('PodMonitor', metadata.name).spec.selector.matchLabels).toEqual({ app: metadata.name });
});

describe('the age at which a backup is overdue', () => {
  const [HOUR, DAY] = [60, 24 * 60];

  test.each([
    ['0 2 * * *', DAY],
    ['*/15 * * * *', 15],
    ['0 2,20 * * *', 18 * HOUR],
    ['30 8-17 * * *', 15 * HOUR],
    ['0 2 * * mon-fri', 3 * DAY],
    ['0 2,20 * * 1-5', 2 * DAY + 6 * HOUR],
    ['0 2 ? * 0', 7 * DAY],
    ['0 2 1 * *', 31 * DAY],
    ['0 2 31 * *', 61 * DAY],
    ['0 2 1 * 0', 7 * DAY],
    ['0 2 */2 * 0', 2 * DAY],
    ['0 2 29 2 *', 1461 * DAY],
    ['@hourly', HOUR],
    ['@weekly', 7 * DAY],
    ['@monthly', 31 * DAY],
    ['@annually', 366 * DAY],
  ])('%s pauses for at most %d minutes', (schedule, minutes) => {
    expect(longestPause(schedule)).toBe(minutes);
  });

  test.each([
    [{ backup: { schedule: '0 2 * * *' } }, '30 hours'],
    [{ backup: { schedule: '0 2 * * *' }, ...cron({ schedule: '0 2 * * 0' }) }, '174 hours'],
    [cron({ enabled: true }), '30 hours'],
  ])('follows the schedule that will run: %j', (spec, age) => {
    expect(rules(monitored(spec)).GitLabBackupTooOld.annotations.summary).toContain(` ${age}`);
  });

  test('a schedule that we cannot read is reported', () => {
    const result = monitored(cron({ enabled: true, schedule: '@every 5h' }));
    expect(Object.keys(rules(result)).filter((name) => name.includes('Backup'))).toEqual([
      'GitLabBackupFailed',
    ]);
    expect(result.warnings).toEqual([expect.stringMatching(/cron\.schedule: is not a schedule/)]);
  });
});
