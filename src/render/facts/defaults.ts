import { managerOf } from '../../backends';
import { CRON, NIGHTLY, NIGHTS_KEPT } from '../../model/backup-defaults';
import { type CostlyDefault, STATED } from '../../model/costly-default';
import type { Facts, StoreRole } from '../../model/facts';
import type { Instance } from '../../model/instance';
import { getIn } from '../../model/json';
import { BUCKET_CLASSES, BUCKET_VALUES, hasBucket, NEWER_BUCKETS } from '../../model/schema/object-storage';

const BACKUP: CostlyDefault = {
  fields: ['backup.enabled', 'backup.schedule', `helm.values.${CRON}.enabled`],
  is: 'nightly',
  cost: ([before, after], at) =>
    !before.backups && after.backups && at(`values.${CRON}.enabled`).length > 0
      ? {
          harm: 'a nightly backup starts, which copies every bucket to a scratch volume and then to the backups bucket',
          keep: { 'backup.enabled': false },
        }
      : undefined,
};

/** Backups that were on with neither a schedule nor a count have all been kept. */
const PRUNING: CostlyDefault = {
  fields: ['backup.keep', 'backup.schedule', `helm.values.${CRON}.schedule`, `helm.values.${CRON}.extraArgs`],
  is: `${NIGHTS_KEPT} nights`,
  cost: ([before, after], at) =>
    before.backups && after.backups && at(`values.${CRON}`).length > 0
      ? {
          harm: `only the newest ${NIGHTS_KEPT} backups are kept`,
          keep: { 'backup.schedule': NIGHTLY },
          rules: ['backups-kept'],
        }
      : undefined,
};

const REDIRECT: CostlyDefault = {
  fields: ['registry.redirect', 'helm.values.registry.storage.redirect.disable'],
  is: 'where public',
  cost: (_, at) =>
    at('values.registry.storage.redirect.disable').some(({ before, after }) => before && after === false)
      ? {
          harm: 'the registry sends clients to its bucket, so a pull fails for one that cannot reach it',
          keep: { 'registry.redirect': false },
          rules: ['registry-redirect'],
        }
      : undefined,
};

/** A feature that may be on has its files in the bucket that the chart names, until we name another. */
const BUCKET_NAMES = BUCKET_CLASSES.flatMap((name): CostlyDefault[] => {
  const [feature, field, ofChart] = [
    NEWER_BUCKETS[name]?.feature,
    `objectStorage.buckets.${name}`,
    `gitlab-${name}`,
  ];
  if (feature === undefined) return [];
  const cost: CostlyDefault['cost'] = ([{ chart, valuesFiles }], at) => {
    const moves = at(`values.${BUCKET_VALUES[name]}`).some(
      ({ before, after, old }) =>
        before === undefined && after !== ofChart && (getIn(old, `${feature}.enabled`) ?? valuesFiles),
    );
    if (!moves || !chart || !hasBucket(chart, name)) return undefined;
    const unless = valuesFiles ? ` (if ${valuesFiles.join(' or ')} names that bucket, keep its name)` : '';
    return {
      harm: `the ${name} bucket gets another name, and GitLab no longer finds what it has stored there${unless}`,
      keep: { [field]: ofChart },
      rules: [`bucket-${name}`],
    };
  };
  return [{ fields: [field, `helm.values.${BUCKET_VALUES[name]}`], is: 'like the others', cost }];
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
