import { coerce, satisfies } from 'semver';
import { isOlder, runningVersion, taggedVersion, unmetNeed } from '../../../model/backend-versions';
import type { Facts, StoreFacts, StoreRole } from '../../../model/facts';
import { arrow, type Finding, token, transition } from '../finding';
import { BACKEND_TITLES } from './servers';
import { minorOfRelease } from './version';

/** A change of PostgreSQL's major and a lower `elasticsearch.version` are judged with the other facts of a store. */
export function backendVersionRules(role: StoreRole, before: Facts, after: Facts): Finding[] {
  const [old, next] = [before.stores[role], after.stores[role]];
  if (!next) return [];
  const keepsData = old?.name === next.name;
  return [
    ...supportRules(role, before, after),
    ...imageRules(role, old, next),
    ...(keepsData && role === 'redis' ? redisRules(old, next) : []),
    ...(keepsData && role === 'elasticsearch' ? elasticsearchRules(old, next) : []),
  ];
}

/** A pair that was unsupported already passes, or no hop could lead out of it. */
function supportRules(role: StoreRole, before: Facts, after: Facts): Finding[] {
  const [old, next] = [before, after].map((facts) => {
    const [version, gitlab] = [runningVersion(role, facts.stores[role]), minorOfRelease(facts)];
    const need = gitlab && unmetNeed(role, version, gitlab);
    return need && version ? { version, gitlab, need } : undefined;
  });
  if (old || !next) return [];
  const title = BACKEND_TITLES[role];
  return [
    {
      severity: 'blocking',
      rule: `${role}-unsupported`,
      change: `${token(next.version)}@${next.gitlab}`,
      message: `GitLab ${next.gitlab} does not support ${title} ${next.version}`,
      fix: `With this GitLab, ${title} must be ${next.need}. Move one of the two at a time, keeping them supported.`,
      fields: [`${role}.image`, `${role}.version`, 'version'],
    },
  ];
}

/** The operator goes by the stated version, and so does the guard, while the data meets the program in the image. */
function imageRules(role: StoreRole, old: StoreFacts | undefined, { image, version }: StoreFacts): Finding[] {
  const tagged = taggedVersion(role, image);
  if (!tagged || !version || (old?.image === image && old?.version === version)) return [];
  if (!isOlder(tagged, version) && !isOlder(version, tagged)) return [];
  return [
    {
      severity: 'blocking',
      rule: `${role}-image-version`,
      change: `${token(tagged)}@${token(version)}`,
      message: `the image is of ${BACKEND_TITLES[role]} ${tagged}, but the operator is told ${version}`,
      fix: `Give an image of ${version}. To move to another version, change ${role}.version with the image.`,
      fields: [`${role}.image`, `${role}.version`],
    },
  ];
}

/** Valkey parted from Redis at 7.2, and cannot read what Redis writes from this version on. */
const FIRST_UNREAD_BY_VALKEY = '7.4';

const isValkey = ({ image = '' }: StoreFacts): boolean => /valkey[^/]*$/.test(image);

/** A minor release may raise the format of the dump, and an older server then exits at its start. */
function redisRules(old: StoreFacts, next: StoreFacts): Finding[] {
  const [from, to] = [old, next].map(({ image }) => taggedVersion('redis', image));
  if (from === undefined) return [];
  const toValkey = isValkey(next) && !isValkey(old);
  const isUnread = toValkey ? !isOlder(from, FIRST_UNREAD_BY_VALKEY) : to !== undefined && isOlder(to, from);
  if (!isUnread) return [];
  const goal = toValkey ? 'Valkey' : to;
  return [
    {
      severity: 'blocking',
      rule: 'redis-downgrade',
      change: transition(from, goal),
      message: `Redis ${arrow(from, goal)} is a downgrade, and cannot be relied on to load the newer dump`,
      fix: `Keep "redis.image: ${old.image ?? ''}".`,
      fields: ['redis.image'],
    },
  ];
}

/** By Elastic's upgrade guide: the minor to run before the versions in a range. 8.18 came out together with 9.0. */
const ELASTICSEARCH_STOPS = [
  { stop: '7.17', before: '>=8' },
  { stop: '8.18', before: '9.0.x' },
  { stop: '8.19', before: '>=9.1' },
];

function elasticsearchRules(old: StoreFacts, next: StoreFacts): Finding[] {
  const [from, to] = [old, next].map(({ version }) => coerce(version));
  if (!from || !to || from.major >= to.major) return [];
  const stops = ELASTICSEARCH_STOPS.filter(
    ({ stop, before }) => isOlder(from.version, stop) && satisfies(to, before),
  ).map(({ stop }) => stop);
  const common = { change: transition(old.version, next.version), fields: ['elasticsearch.version'] };
  const step = `Elasticsearch ${arrow(old.version, next.version)}`;
  if (stops.length > 0) {
    const message = `${step} skips ${stops.join(' and ')}, which must run first`;
    const fix = 'Merge and deploy one version at a time.';
    return [{ ...common, severity: 'blocking', rule: 'elasticsearch-skipped-stop', message, fix }];
  }
  const message = `${step} is a new major, which cannot be undone`;
  const fix = `Its nodes do not start with an index that was made before version ${from.major}. Rebuild any such index first.`;
  return [{ ...common, severity: 'warning', rule: 'elasticsearch-major', message, fix }];
}
