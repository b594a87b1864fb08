import { managerOf } from '../../backends';
import { BUCKETS, isNewerBucket } from '../../chart/buckets';
import { REGISTRY } from '../../chart/components/registry';
import { CRON } from '../../chart/components/toolbox';
import { type CostlyDefault, STATED } from '../../chart/costly-default';
import type { Facts, StoreRole } from '../../model/facts';
import type { Instance } from '../../model/instance';
import { BUCKET_CLASSES } from '../../model/schema/object-storage';
import { NIGHTLY, NIGHTS_KEPT } from '../resolve/backup-defaults';

const BACKUP: CostlyDefault = {
  fields: ['backup.enabled', 'backup.schedule', CRON.enabled.field],
  is: 'nightly',
  cost: ([before, after], at) =>
    !before.backups && after.backups && at(`values.${CRON.enabled.path}`).length > 0
      ? {
          harm: 'a nightly backup starts, which copies every bucket to a scratch volume and then to the backups bucket',
          keep: { 'backup.enabled': false },
        }
      : undefined,
};

/** Backups that were on with neither a schedule nor a count have all been kept. */
const PRUNING: CostlyDefault = {
  fields: ['backup.keep', 'backup.schedule', CRON.schedule.field, CRON.extraArgs.field],
  is: `${NIGHTS_KEPT} nights`,
  cost: ([before, after], at) =>
    before.backups && after.backups && at(`values.${CRON.path}`).length > 0
      ? {
          harm: `only the newest ${NIGHTS_KEPT} backups are kept`,
          keep: { 'backup.schedule': NIGHTLY },
          rules: ['backups-kept'],
        }
      : undefined,
};

const REDIRECT: CostlyDefault = {
  fields: ['registry.redirect', REGISTRY.storage.redirect.disable.field],
  is: 'where public',
  cost: (_, at) =>
    at(`values.${REGISTRY.storage.redirect.disable.path}`).some(
      ({ before, after }) => before && after === false,
    )
      ? {
          harm: 'the registry sends clients to its bucket, so a pull fails for one that cannot reach it',
          keep: { 'registry.redirect': false },
          rules: ['registry-redirect'],
        }
      : undefined,
};

/** A feature that may be on has its files in the bucket that the chart names, until we name another. */
const BUCKET_NAMES = BUCKET_CLASSES.flatMap((name): CostlyDefault[] => {
  const [{ name: key, usedIf }, field] = [BUCKETS[name], `objectStorage.buckets.${name}`];
  if (!usedIf || !isNewerBucket(name)) return [];
  const ofChart = `gitlab-${name}`;
  const cost: CostlyDefault['cost'] = ([{ valuesFiles }], at) => {
    const moves = at(`values.${key.path}`).some(
      ({ before, after, releases: [old] }) =>
        before === undefined && after !== ofChart && old.has(key) && (old.stated(usedIf) ?? valuesFiles),
    );
    if (!moves) return undefined;
    const unless = valuesFiles ? ` (if ${valuesFiles.join(' or ')} names that bucket, keep its name)` : '';
    return {
      harm: `the ${name} bucket gets another name, and GitLab no longer finds what it has stored there${unless}`,
      keep: { [field]: ofChart },
      rules: [`bucket-${name}`],
    };
  };
  return [{ fields: [field, key.field], is: 'like the others', cost }];
});

export const costlyDefaultsOf = (stores: Facts['stores'] = {}): CostlyDefault[] => [
  ...Object.entries(stores).flatMap(
    ([role, store]) => managerOf(role as StoreRole, store)?.changes.defaults ?? [],
  ),
  BACKUP,
  PRUNING,
  REDIRECT,
  ...BUCKET_NAMES,
];

export const defaultsFacts = ({ tiers }: Instance, stores: Facts['stores']): Facts['defaults'] =>
  Object.fromEntries(
    costlyDefaultsOf(stores).map(({ fields, is }) => [
      fields[0],
      fields.some((field) => tiers.rank(field) > 0) ? STATED : is,
    ]),
  );
