import type { Alert } from '../../model/alert';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { getIn, textAt } from '../../model/json';
import { memoized } from '../../model/memoized';
import { schedule as scheduleSchema } from '../../model/schema/workloads';
import { CRON } from '../chart/backup';
import { fieldBehind } from '../chart/origin';
import { longestPause } from './schedule';

const CHART_SCHEDULE = '0 1 * * *';

/** For the backup itself to run, and for a change of the clocks. */
const GRACE_HOURS = 6;

/** How long after a good backup the next is overdue. Nothing for a schedule that we cannot read. */
export function hoursUntilOverdue(values: unknown): number | undefined {
  return hoursFor(textAt(values, `${CRON}.schedule`) ?? CHART_SCHEDULE);
}

const hoursFor = memoized((schedule) =>
  scheduleSchema.safeParse(schedule).success
    ? Math.ceil(longestPause(schedule) / 60) + GRACE_HOURS
    : undefined,
);

export function backupAlerts({ instance: { namespace, spec }, report }: Draft, final: FinalValues): Alert[] {
  if (!getIn(final.values, `${CRON}.enabled`)) return [];
  const name = `${spec.helm.releaseName}-toolbox-backup`;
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

  const hours = hoursUntilOverdue(final.values);
  if (hours === undefined) {
    const message = 'is not a schedule that we can read, so no alert will say that a backup is overdue';
    report('warning', fieldBehind(final, `${CRON}.schedule`), message, 'Use backup.schedule instead.');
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
