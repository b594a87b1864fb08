import { GITLAB_VERSION } from '../../chart/keys/gitlab';
import type { Place } from '../../model/diagnostics';
import type { Facts, ReleaseFacts } from '../../model/facts';
import { textAt } from '../../model/json';
import type { Member } from '../../render/replicas/common';
import { versionCauses } from './cause';
import { arrow } from './finding';
import { BACKEND_TITLES } from './rules/servers';
import { versionChange, versionLabel } from './rules/version';

/** One thing that a change does to a GitLab. */
export interface Meaning {
  readonly text: string;
  /** Each a `file:line`. */
  readonly because?: readonly string[];
}

const HEADLINES: readonly (readonly [title: string, fact: string, field: string])[] = [
  ['Rails image', 'railsVersion', GITLAB_VERSION.field],
  ['edition', 'edition', 'edition'],
  ['domain', 'domains.gitlab', 'domains.gitlab'],
  ['registry domain', 'domains.registry', 'domains.registry'],
  ['KAS domain', 'domains.kas', 'domains.kas'],
  ['Pages domain', 'domains.pages', 'domains.pages'],
  ["Gitaly's volume", 'gitaly.size', 'gitaly.storage.size'],
  ['PostgreSQL pooler', 'postgres.pooler', 'postgres.host'],
  ...Object.entries(BACKEND_TITLES).flatMap(([role, title]) => [
    [title, `stores.${role}.kind`, `${role}.topology`] as const,
    [`${title} version`, `stores.${role}.version`, `${role}.version`] as const,
    [`${title} nodes`, `stores.${role}.nodes`, `${role}.nodes`] as const,
  ]),
];

function lineOf({ source, path }: Place): string {
  const { file, line } = source.locate(path);
  return `${file}:${line}`;
}

export function versionMeaning(
  before: ReleaseFacts & Pick<Facts, 'gitlab'>,
  { instance, facts }: Member,
): Meaning[] {
  const ends = versionChange(before, facts);
  return ends ? [{ text: arrow(...ends), because: versionCauses(instance, before, facts).map(lineOf) }] : [];
}

function storagesMeaning(before: Facts, after: Facts): Meaning[] {
  const [from, to] = [before, after].map(({ gitaly }) => gitaly.storages.join(', '));
  return from === to ? [] : [{ text: `Gitaly storages ${arrow(from, to)}` }];
}

export function meaningOf(before: Facts | undefined, member: Member | undefined): Meaning[] {
  if (!member) return [{ text: before?.retired ? 'removed, having been retired' : 'removed' }];
  const after = member.facts;
  if (!before) return [{ text: `new, on ${versionLabel(after)} ${after.edition}` }];
  const toggled = (fact: 'suspended' | 'retired' | 'backups', on: string, off: string) =>
    before[fact] === after[fact] ? [] : [{ text: after[fact] ? on : off }];
  const headlines = HEADLINES.flatMap(([title, fact, field]) => {
    const [from, to] = [textAt(before, fact), textAt(after, fact)];
    if (from === to) return [];
    const { tiers } = member.instance;
    // A fact that no longer follows its field has some other cause, which is better left unsaid than guessed.
    const isSetByField = tiers.rank(field) > 0 && textAt(member.instance.spec, field) === to;
    return {
      text: `${title} ${arrow(from, to)}`,
      because: isSetByField ? [lineOf(tiers.place(field))] : [],
    };
  });
  return [
    ...versionMeaning(before, member),
    ...toggled('retired', 'retired', 'back from retirement'),
    ...toggled('suspended', 'suspended', 'resumed'),
    ...toggled('backups', 'scheduled backups on', 'scheduled backups off'),
    ...storagesMeaning(before, after),
    ...headlines,
  ];
}
