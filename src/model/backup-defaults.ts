import { getIn } from './json';
import type { InstanceSpec } from './schema/instance';
import { scratchSize } from './scratch-size';

export const CRON = 'gitlab.toolbox.backups.cron';

export const NIGHTLY = '0 2 * * *';
export const NIGHTS_KEPT = 7;

/** Whoever switches the CronJob in `helm.values`, on or off, has taken it over. */
function isBackedUpUnasked({ objectStorage, geo, helm }: InstanceSpec): boolean {
  const value = (path: string) => getIn(helm?.values, path);
  const isSecondary =
    geo?.role === 'secondary' || (value('global.geo.enabled') && value('global.geo.role') === 'secondary');
  const hasToolbox = value('gitlab.toolbox.enabled') === undefined || value('gitlab.toolbox.enabled');
  const isCopy = Boolean(isSecondary) || objectStorage?.backupsFrom !== undefined;
  return !objectStorage?.custom && !isCopy && Boolean(hasToolbox) && value(`${CRON}.enabled`) === undefined;
}

/** The fields that always have a default. `keep` may have none. */
interface BackupDefaults {
  readonly enabled: boolean;
  readonly schedule: string;
  readonly storage: { readonly size: string };
}

export function backupDefaults(written: InstanceSpec): BackupDefaults {
  const schedule = written.backup?.schedule;
  // Seven backups of somebody else's schedule may reach back only hours.
  const isNightly = (schedule ?? getIn(written.helm?.values, `${CRON}.schedule`)) === undefined;
  return {
    enabled: schedule === undefined ? isBackedUpUnasked(written) : schedule !== '',
    schedule: NIGHTLY,
    ...(isNightly && { keep: NIGHTS_KEPT }),
    storage: { size: scratchSize(written) },
  };
}
