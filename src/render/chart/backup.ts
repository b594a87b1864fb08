import { k8s } from '../../backends/common/k8s';
import { CRON } from '../../model/backup-defaults';
import type { Draft } from '../../model/draft';
import type { Instance } from '../../model/instance';
import { getIn, type JsonMap, textAt } from '../../model/json';
import { manifestOf } from '../../model/resource';
import { certificateIn } from '../../model/schema/backup';
import { nameInChart } from '../secrets/chart-secrets';
import { IRREPLACEABLE } from '../secrets/irreplaceable';
import { bucketsInBackups } from './backup-buckets';
import { backupScript, VARIABLES } from './backup-script';

export { CRON };

export const EXTRA_ARGS = `${CRON}.extraArgs`;

/** Where `helm.values` gives the job further arguments for `backup-utility`. */
export const JOB_ARGS = `gitlab.toolbox.extraEnv.${VARIABLES.arguments}`;

export const RECIPIENT = `gitlab.toolbox.extraEnv.${VARIABLES.recipient}`;

/** Variables merge with the user's own, where the chart's one text of extra volumes would not. */
export const REFERENCES = 'gitlab.toolbox.extraEnvFrom';

/** Runs the script, in a pod of the toolbox, with the arguments that follow. */
export const RUN_JOB = `exec bash -c "\${${VARIABLES.script}:?}" backup-job`;

/** The chart pastes its `extraArgs` after `backup-utility` in a Bash command, and has no value for another command. */
export const INSTEAD_OF_UTILITY = `--help >/dev/null; ${RUN_JOB}`;

export const SCRIPT_FILE = 'backup-job.sh';

export const scriptMapOf = (releaseName: string): string => `${releaseName}-backup-job`;

/** A finished pod holds its volume. This leaves time to read its log. */
const FINISHED_JOB_SECONDS = 900;

/** Whether a release's CronJob runs our script. `extraArgs` in `helm.values` take its place. */
export const runsBackupJob = (values: unknown): boolean =>
  Boolean(getIn(values, `${CRON}.enabled`)) && (textAt(values, EXTRA_ARGS)?.includes(RUN_JOB) ?? false);

export const backupsCarryKeys = (values: unknown): boolean =>
  runsBackupJob(values) && Boolean(getIn(values, RECIPIENT));

/** Whether the toolbox's pods have the script. */
export const hasBackupScript = (values: unknown): boolean =>
  Boolean(getIn(values, `${REFERENCES}.${VARIABLES.script}`));

export function backup(draft: Draft): void {
  const { instance, values } = draft;
  const { backup: settings, objectStorage } = instance.spec;
  values.set(`${CRON}.enabled`, settings.enabled, 'backup.enabled', 'backup.schedule');
  if (settings.enabled) cronJob(draft);
  const final = values.finish().values;
  const isOurs = runsBackupJob(final);
  // A standby lists its source's backups with the script.
  if (isOurs || objectStorage?.backupsFrom !== undefined) provideScript(draft);
  if (!isOurs) return;
  values.set(`${CRON}.ttlSecondsAfterFinished`, FINISHED_JOB_SECONDS);
  if (settings.recipient !== undefined) provideKeys(draft, settings.recipient, final);
}

function cronJob(draft: Draft): void {
  const { instance, values } = draft;
  const { keep, storage } = instance.spec.backup;
  values.copy(`${CRON}.schedule`, 'backup.schedule');
  values.copy(`${CRON}.timeZone`, 'backup.timeZone');
  const pruning = keep === undefined ? [] : ['--maximum-backups', keep];
  const words = [INSTEAD_OF_UTILITY, ...bucketArguments(instance, values.finish().values), ...pruning];
  values.set(EXTRA_ARGS, words.join(' '), 'backup.keep');
  // Each attempt uploads an archive, and only a pod that is not restarted keeps its log.
  values.set(CRON, { restartPolicy: 'Never', backoffLimit: 1 });
  // By default the chart kills a backup that is still running, and assembles it on the node's own disk.
  values.set(CRON, {
    concurrencyPolicy: 'Forbid',
    persistence: { enabled: true, useGenericEphemeralVolume: true },
  });
  values.set(`${CRON}.persistence.size`, storage.size, 'backup.storage.size');
  values.copy(`${CRON}.persistence.storageClass`, 'backup.storage.class');
}

/** Tells the script which buckets a backup must hold, and which it must leave alone. */
export function bucketArguments(instance: Instance, values: unknown): string[] {
  const { used, foreign } = bucketsInBackups(instance, values);
  return Object.entries({ '--require': used, '--skip': foreign }).flatMap(([flag, parts]) =>
    parts.length > 0 ? [flag, parts.join(',')] : [],
  );
}

function provideScript(draft: Draft): void {
  const name = scriptMapOf(draft.instance.spec.helm.releaseName);
  draft.resources.push({
    manifest: manifestOf(k8s.KubeConfigMap, {
      metadata: draft.metadata(name),
      data: { [SCRIPT_FILE]: backupScript() },
    }),
    placement: 'release',
  });
  draft.values.set(`${REFERENCES}.${VARIABLES.script}`, { configMapKeyRef: { name, key: SCRIPT_FILE } });
}

function provideKeys({ instance: { spec }, values }: Draft, recipient: string, final: JsonMap): void {
  const { hostKeysSecret } = IRREPLACEABLE;
  const name =
    textAt(final, hostKeysSecret.value) ??
    spec.secrets.hostKeysSecret ??
    nameInChart(hostKeysSecret, spec.helm.releaseName, final);
  values.set(RECIPIENT, certificateIn(recipient).toString(), 'backup.recipient');
  // A server may have only some types of key.
  for (const key of hostKeysSecret.keys)
    values.set(
      `${REFERENCES}.${VARIABLES.hostKey(key)}`,
      { secretKeyRef: { name, key, optional: true } },
      'backup.recipient',
    );
}
