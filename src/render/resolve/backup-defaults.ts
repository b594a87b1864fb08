import { GITALY, gitalyLayout } from '../../chart/components/gitaly';
import { CRON, toolbox } from '../../chart/components/toolbox';
import { geoRole } from '../../chart/keys/geo';
import { Reader } from '../../chart/reader';
import { textAt } from '../../model/json';
import { amount, multiplied } from '../../model/quantity';
import type { InstanceSpec } from '../../model/schema/instance';
import { type BackupDefaults, GITALY_SIZE } from '../../model/settings';

export const NIGHTLY = '0 2 * * *';
export const NIGHTS_KEPT = 7;

/** Whoever switches the CronJob in `helm.values`, on or off, has taken it over. */
function isBackedUpUnasked({ objectStorage, geo }: InstanceSpec, release: Reader): boolean {
  const isCopy =
    [geo?.role, geoRole(release)].includes('secondary') || objectStorage?.backupsFrom !== undefined;
  return (
    !objectStorage?.custom && !isCopy && toolbox.isOn(release) && release.stated(CRON.enabled) === undefined
  );
}

/**
 * A backup holds the repositories twice: as they are copied, and in the archive. An adopted installation often sizes
 * and lists its volumes in `helm.values`, so the largest of them is taken for each storage in the cluster.
 */
function scratchSize({ gitaly }: InstanceSpec, release: Reader): string {
  const { shards, virtual } = gitalyLayout(release);
  const largest = [
    release.statedText(GITALY.persistence.size),
    ...virtual.map((storage) => textAt(storage, 'persistence.size')),
  ]
    .filter((size) => size !== undefined)
    .reduce((a, b) => (amount(b) > amount(a) ? b : a), gitaly?.storage?.size ?? GITALY_SIZE);
  const storages = Math.max(shards.length, gitaly?.shards?.length ?? 0) + virtual.length;
  return multiplied(largest, 2 * Math.max(storages, 1));
}

export function backupDefaults(written: InstanceSpec, chart: string): BackupDefaults {
  const release = new Reader({ name: '', chart, values: written.helm?.values });
  const schedule = written.backup?.schedule;
  // Seven backups of somebody else's schedule may reach back only hours.
  const isNightly = (schedule ?? release.stated(CRON.schedule)) === undefined;
  return {
    enabled: schedule === undefined ? isBackedUpUnasked(written, release) : schedule !== '',
    schedule: NIGHTLY,
    ...(isNightly && { keep: NIGHTS_KEPT }),
    storage: { size: scratchSize(written, release) },
  };
}
