import { mainObjectName } from '../../chart/components';
import { CRON, toolbox } from '../../chart/components/toolbox';
import { Reader } from '../../chart/reader';
import type { Alert } from '../../model/alert';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { memoized } from '../../model/memoized';
import { schedule as scheduleSchema } from '../../model/schema/workloads';
import { fieldBehind } from '../chart/origin';
import { longestPause } from './schedule';

/** For the backup itself to run, and for a change of the clocks. */
const GRACE_HOURS = 6;

/** How long after a good backup the next is overdue. Nothing for a schedule that we cannot read. */
export function hoursUntilOverdue(release: Reader): number | undefined {
  return hoursFor(release.text(CRON.schedule) ?? '');
}

const hoursFor = memoized((schedule) =>
  scheduleSchema.safeParse(schedule).success
    ? Math.ceil(longestPause(schedule) / 60) + GRACE_HOURS
    : undefined,
);

export function backupAlerts(draft: Draft, final: FinalValues): Alert[] {
  const {
    instance: { namespace },
    report,
  } = draft;
  const release = Reader.of(draft, final);
  if (!release.isOn(CRON.enabled)) return [];
  const name = `${mainObjectName(toolbox, release)}-backup`;
  const cronJob = `{namespace="${namespace}", cronjob="${name}"}`;
  // Until a backup has succeeded there is no such series, and the CronJob's creation stands in.
  const lastSuccess = `max(\n  kube_cronjob_status_last_successful_time${cronJob}\n  or kube_cronjob_created${cronJob}\n)`;
  const failed: Alert = {
    alert: 'GitLabBackupFailed',
    // A failure counts until the next success. Once its Job is gone, the CronJob shows a run that began and is over.
    expr: [
      'max(',
      `  kube_job_created{namespace="${namespace}"}`,
      `  and on (job_name) kube_job_owner{namespace="${namespace}", owner_kind="CronJob", owner_name="${name}"}`,
      `  and on (job_name) kube_job_failed{namespace="${namespace}", condition="true"} == 1`,
      `  or kube_cronjob_status_last_schedule_time${cronJob}`,
      `  and on (cronjob) kube_cronjob_status_active${cronJob} == 0`,
      `) >= ${lastSuccess}`,
    ].join('\n'),
    for: '5m',
    severity: 'warning',
    summary: 'failed its latest backup',
  };

  const hours = hoursUntilOverdue(release);
  if (hours === undefined) {
    const message = 'is not a schedule that we can read, so no alert will say that a backup is overdue';
    report('warning', fieldBehind(final, CRON.schedule), message, 'Use backup.schedule instead.');
    return [failed];
  }
  const tooOld: Alert = {
    alert: 'GitLabBackupTooOld',
    // Said this way round, it also fires when the CronJob is gone.
    expr: `absent(time() - ${lastSuccess} <= ${hours} * 3600)`,
    for: '30m',
    severity: 'critical',
    summary: `has had no successful backup for ${hours} hours`,
  };
  return [failed, tooOld];
}
