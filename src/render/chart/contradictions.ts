import { backendOf } from '../../backends';
import { runningVersion, unmetNeed } from '../../model/backend-versions';
import { type FinalValues, historyOf } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { getIn, textAt, toPath } from '../../model/json';
import { BUCKET_CLASSES, BUCKET_VALUES, TOOLBOX_BACKEND } from '../../model/schema/object-storage';
import { gitlabMinorOf } from '../../model/versions';
import { switchedOn } from '../facts/reading';
import { BUCKET_SWITCHES } from '../facts/release';
import { CRON, EXTRA_ARGS, JOB_ARGS, runsBackupJob } from './backup';
import { fieldBehind } from './origin';
import { databasesInNoBackup } from './side-databases';

/** Values that the chart accepts, and that defeat something else which the instance asks for. */
interface Contradiction {
  /** The chart values that can cause it. */
  readonly paths: readonly string[];
  readonly message: string;
  readonly fix: string;
}

type Check = (draft: Draft, final: FinalValues) => Contradiction[];

/** The toolbox looks for the data's buckets at the provider to which it sends the archive. */
const backupProvider: Check = ({ instance: { spec } }, { values }) => {
  const backend = textAt(values, TOOLBOX_BACKEND.path) ?? TOOLBOX_BACKEND.byDefault;
  const { title, toolboxBackend } = backendOf('objectStorage', spec);
  // A connection of the user's own may be to any provider.
  if (backend === toolboxBackend || spec.objectStorage?.custom || spec.objectStorage?.existing?.connection)
    return [];
  const message = `makes the toolbox look in ${backend} while the data is in ${title}, so no bucket is backed up`;
  return [
    {
      paths: [TOOLBOX_BACKEND.path],
      message,
      fix: 'Remove it, and copy the archives to the other provider yourself.',
    },
  ];
};

const backupJobReplaced: Check = ({ instance: { spec } }, { values }) => {
  if (!spec.backup.enabled || !getIn(values, `${CRON}.enabled`) || runsBackupJob(values)) return [];
  const message =
    'takes the place of the backup job, so an incomplete backup counts as good, and backup.keep and backup.recipient have no effect';
  const fix = `Move the arguments to ${JOB_ARGS}, and --maximum-backups to backup.keep.`;
  return [{ paths: [EXTRA_ARGS], message, fix }];
};

const sideDatabases: Check = ({ instance }, { values }) =>
  (getIn(values, `${CRON}.enabled`) ? databasesInNoBackup(instance.version.chart, values) : []).map(
    ({ on, title, loss, remedy }) => ({
      paths: [on],
      message: `turns on ${title}, which no backup holds: a restore would not bring back ${loss}`,
      fix: remedy,
    }),
  );

/** A feature that is turned on in values gets no bucket from the field that would have turned it on. */
const genericBuckets: Check = ({ instance: { spec } }, { values, valuesFrom }) =>
  BUCKET_CLASSES.flatMap((bucketClass) => {
    const [toggle, path] = [BUCKET_SWITCHES[bucketClass], BUCKET_VALUES[bucketClass]];
    if (!toggle || getIn(values, toggle[0]) !== true || textAt(values, path) !== undefined) return [];
    const mayBeNamed = valuesFrom.some(({ targetPath = path }) => targetPath === path);
    if (mayBeNamed || spec.objectStorage?.custom || !getIn(spec.helm.values, toggle[0])) return [];
    return {
      paths: [toggle[0]],
      message: `puts the ${bucketClass} bucket to use under the chart's generic name, which others may share`,
      fix: `Set objectStorage.buckets.${bucketClass}.`,
    };
  });

/** The switches without which a field has no effect. */
const SWITCHES: readonly { field: string; paths: readonly string[]; harm: string }[] = [
  { field: 'backup.enabled', paths: ['gitlab.toolbox.enabled'], harm: 'the chart makes no backup CronJob' },
  {
    field: 'domains.registry',
    paths: ['registry.enabled', 'global.registry.enabled'],
    harm: 'the registry is of no use',
  },
  { field: 'domains.kas', paths: ['global.kas.enabled'], harm: 'nothing answers there' },
  { field: 'domains.pages', paths: ['global.pages.enabled'], harm: 'nothing answers there' },
  { field: 'smtp', paths: ['global.smtp.enabled'], harm: 'that server is not used' },
  { field: 'sso.0', paths: ['global.appConfig.omniauth.enabled'], harm: 'nobody can sign in that way' },
  {
    field: 'gitaly.storage',
    paths: ['gitlab.gitaly.persistence.enabled'],
    harm: 'the repositories are lost with their pod',
  },
];

const switchedOff: Check = ({ instance: { spec } }, { values }) =>
  SWITCHES.filter(({ field }) => getIn(spec, field)).flatMap(({ field, paths, harm }) =>
    paths
      .filter((path) => !switchedOn(values, path, true))
      .map((path) => ({
        paths: [path],
        message: `turns off what ${field.replace('.0', '')} asks for, so ${harm}`,
        fix: 'Keep one of the two.',
      })),
  );

const HOSTS = { postgres: 'global.psql.host', redis: 'global.redis.host' } as const;

const bypassedBackends: Check = ({ instance: { name, spec } }, final) =>
  (['postgres', 'redis'] as const).flatMap((backend) => {
    const path = HOSTS[backend];
    const own = historyOf(final, toPath(path)).find(({ field }) => field?.[0] === backend)?.value;
    const host = textAt(final.values, path);
    // Its operator makes several Services, all of which begin with the instance's name.
    if (!spec[backend].managed || own === undefined || host === own || host?.startsWith(`${name}-`))
      return [];
    return {
      paths: [path],
      message: `sends GitLab to another server than the one that ${backend}.managed runs, but with the managed server's password`,
      fix: `Remove it, or set ${backend}.managed to false and state ${backend}.host.`,
    };
  });

const CHECKS = [
  backupProvider,
  backupJobReplaced,
  sideDatabases,
  genericBuckets,
  switchedOff,
  bypassedBackends,
];

export function checkContradictions(draft: Draft, final: FinalValues): void {
  for (const { paths, message, fix } of CHECKS.flatMap((check) => check(draft, final)))
    draft.report('warning', fieldBehind(final, ...paths), message, fix);
  checkSearchVersion(draft);
}

/** Only a warning, because GitLab runs without advanced search. */
function checkSearchVersion({ instance: { spec, version }, report }: Draft): void {
  const running = spec.elasticsearch.managed
    ? runningVersion('elasticsearch', spec.elasticsearch)
    : undefined;
  const gitlab = gitlabMinorOf(version.chart);
  const need = unmetNeed('elasticsearch', running, gitlab);
  if (need === undefined) return;
  const message = `GitLab ${gitlab} does not support Elasticsearch ${running ?? ''}`;
  report('warning', 'elasticsearch.version', message, `With this GitLab, it must be ${need}.`);
}
