import { REGISTRY } from '../../chart/components/registry';
import type { Facts } from '../../model/facts';
import { hasHiddenPart } from '../../model/hidden';
import type { Instance } from '../../model/instance';

/** A large fleet's objects would not fit in memory, so only these are kept. `render` gives the rest again. */
export interface Member {
  readonly instance: Instance;
  readonly facts: Facts;
  /** The primary of a running Geo secondary, where the fleet has it. */
  primary?: Member;
  /** The Geo secondaries that replicate this instance. */
  secondaries?: readonly Member[];
  /** The instance whose backups it restores. */
  source?: Member;
  /** The standbys that restore this instance's backups. */
  standbys?: readonly Member[];
}

/** The storages of `wanted` that `facts` lacks. Where each runs is a note in brackets, and may differ. */
export function lackedStorages(facts: Facts, wanted: Facts): string[] {
  const namesOf = ({ gitaly }: Facts) => gitaly.storages.map((storage) => storage.replace(/ \(.*\)$/, ''));
  return namesOf(wanted).filter((name) => !namesOf(facts).includes(name));
}

/** Whether a Secret of one name may be the same for both, as it is where one borrows the other's prefix for its keys. */
export const sharesStore = ({ secrets: one }: Facts, { secrets: other }: Facts): boolean =>
  one.store !== undefined && other.store !== undefined && one.keyPrefix === other.keyPrefix;

/** The places for data that may be the other's too, of those that the claims cannot compare. */
export function mayShare(facts: Facts, other: Facts): string[] {
  const fromSecrets = {
    'the PostgreSQL server': [facts.postgres.host],
    'the Redis server': [facts.redis.host],
    "the registry's database": [facts.otherDatabases?.[REGISTRY.database.path]],
    'the buckets': Object.values(facts.buckets),
  };
  const elsewhere = ({ otherDatabases = {} }: Facts) =>
    Object.values(otherDatabases).filter((place) => /\bat \S+\.\S/.test(place) && !/\.svc\b/.test(place));
  return [
    ...Object.entries(fromSecrets)
      .filter(([, names]) => sharesStore(facts, other) && names.some(hasHiddenPart))
      .map(([what]) => `${what} that a Secret names`),
    ...elsewhere(facts).filter((place) => elsewhere(other).includes(place)),
    ...(facts.unnamedBuckets ?? [])
      .filter((name) => other.unnamedBuckets?.includes(name))
      .map((name) => `the chart's default ${name} bucket`),
  ];
}
