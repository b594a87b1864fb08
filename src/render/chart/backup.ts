import { CRON } from '../../model/backup-defaults';
import type { Draft } from '../../model/draft';
import { bucketsInBackups } from './backup-buckets';

export { CRON };

/** What the toolbox prints for a bucket that it cannot list. It then goes on, and exits 0. */
export const BUCKET_PASSED_OVER = 'Skipping backup of';

const LOG = '/srv/gitlab/tmp/backup.log';

export function backup(draft: Draft): void {
  const { instance, values } = draft;
  const { enabled, keep, storage } = instance.spec.backup;
  values.set(`${CRON}.enabled`, enabled, 'backup.enabled', 'backup.schedule');
  if (!enabled) return;
  values.copy(`${CRON}.schedule`, 'backup.schedule');
  values.copy(`${CRON}.timeZone`, 'backup.timeZone');
  const pruning = keep === undefined ? undefined : `--maximum-backups ${keep}`;
  values.set(`${CRON}.extraArgs`, checkedRun(draft, pruning), 'backup.keep');
  // Each attempt uploads an archive, and only a pod that is not restarted keeps the log that names the bucket.
  values.set(CRON, { restartPolicy: 'Never', backoffLimit: 1 });
  // By default the chart kills a backup that is still running, and assembles it on the node's own disk.
  values.set(CRON, {
    concurrencyPolicy: 'Forbid',
    persistence: { enabled: true, useGenericEphemeralVolume: true },
  });
  values.set(`${CRON}.persistence.size`, storage.size, 'backup.storage.size');
  values.copy(`${CRON}.persistence.storageClass`, 'backup.storage.class');
}

/**
 * The chart pastes this after `backup-utility` in a Bash command. A run that passed over a bucket in use keeps its
 * archive, but fails, and prunes nothing.
 */
function checkedRun({ instance, values }: Draft, pruning: string | undefined): string {
  const { used, foreign } = bucketsInBackups(instance, values.finish().values);
  const steps = [
    `${foreign.length > 0 ? `--skip ${foreign.join(',')} ` : ''}2>&1 | tee ${LOG}`,
    'test $PIPESTATUS = 0',
    `! grep -E '${BUCKET_PASSED_OVER} (${used.join('|')}) ' ${LOG}`,
    ...(pruning === undefined ? [] : [`backup-utility --cleanup ${pruning}`]),
  ];
  return steps.join(' && ');
}
