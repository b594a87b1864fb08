import { formatLocation } from '../../model/diagnostics';
import { groupBy } from '../../model/group-by';
import { acceptanceLines, groupRisks, HOW_TO_ACCEPT, type RiskGroup } from './risk-groups';
import { type Report, type Section, sectionsOf, summaryOf, titleOf } from './sections';
import { count, linesOf, listOf, oneLine } from '../wording';

/** GitHub takes 65,536 characters in a comment. We count bytes, and leave room for what CI adds. */
const LIMIT = 64_000;

/** Kept back for the notes on what was left out, and for a first look at the changes. */
const RESERVE = { notes: 1_000, changes: 4_000 };

const LONGEST = { line: 400, cell: 1_500, section: 10_000 };

/** How many instances to name at a time, tried in turn until everything fits. */
const NAME_LIMITS = [Infinity, 100, 10, 3];

const MOST_UNFOLDED = 10;

const ELSEWHERE = 'Run `gitlab-fleet diff` to see all of it.';

const size = (text: string): number => Buffer.byteLength(text);

const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most)}… (${text.length - most} more characters)` : text;

/** Text that stays text: no markup, no end of a cell, no mention. */
const escaped = (text: string): string =>
  oneLine(text)
    .replace(/[\\`*[\]~$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replace(/[&<|]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&#124;')
    .replaceAll('@', '@&#8203;');

const cell = (text: string): string => linesOf(clipped(text, LONGEST.cell)).map(escaped).join('<br>');

function fenced(language: string, lines: readonly string[]): string {
  const body = lines.join('\n');
  const longestRun = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** As many of `items` as fit, naming as many instances as that allows. */
function fitted<T>(items: readonly T[], room: number, write: (item: T, names: number) => string) {
  let shown: string[] = [];
  for (const names of NAME_LIMITS) {
    let left = room;
    shown = [];
    for (const item of items) {
      const text = write(item, names);
      left -= size(text) + 2;
      if (left < 0) break;
      shown.push(text);
    }
    if (shown.length === items.length) break;
  }
  return { shown, omitted: items.slice(shown.length) };
}

/** A long list is folded away behind its first few, so that it does not bury what is said of it. */
function nameList(names: readonly string[], most: number): string {
  if (Math.min(names.length, most) <= MOST_UNFOLDED) return escaped(listOf(names, most));
  return `<details><summary>${escaped(listOf(names, 3))}</summary>${escaped(listOf(names, most))}</details>`;
}

function riskRow({ standing, message, instances, at, advice }: RiskGroup, names: number): string {
  const cells = [
    standing === 'blocked' ? '**blocked**' : standing,
    nameList(instances, names),
    `${cell(message)}<br>${cell(at)}`,
    cell(advice),
  ];
  return `| ${cells.join(' | ')} |`;
}

/** One of each rule comes before the second of any, so that a flood of one kind cannot push another out. */
function inTurns(groups: readonly RiskGroup[]): RiskGroup[] {
  return groupBy(groups, ({ standing, first }) => `${standing} ${first.rule}`)
    .flatMap((alike) => alike.map((group, turn) => ({ group, isRepeat: turn > 0 })))
    .sort((a, b) => Number(a.isRepeat) - Number(b.isRepeat))
    .map(({ group }) => group);
}

function riskBlocks(groups: readonly RiskGroup[], room: number): string[] {
  if (groups.length === 0) return [];
  const whole = fitted(groups, room, riskRow);
  const { shown, omitted } = whole.omitted.length === 0 ? whole : fitted(inTurns(groups), room, riskRow);
  const table = ['| | Instances | LocatedRisk | What to do |', '|---|---|---|---|', ...shown].join('\n');
  if (omitted.length === 0) return [table];
  const findingsIn = (some: readonly RiskGroup[]) =>
    some.reduce((sum, { instances }) => sum + instances.length, 0);
  const kinds = groupBy(omitted, ({ standing, first }) => `${standing} ${first.rule}`).map(
    (alike) => `${findingsIn(alike)} ${alike[0].standing} (${alike[0].first.rule})`,
  );
  return [
    table,
    `**Not shown for lack of room: ${count(findingsIn(omitted), 'more risk')}**: ${cell(listOf(kinds, 20))}. ${ELSEWHERE}`,
  ];
}

function acceptanceBlocks(groups: readonly RiskGroup[], room: number): string[] {
  const lines = acceptanceLines(groups);
  if (lines.length === 0) return [];
  const block = fenced('yaml', lines);
  return size(block) <= room
    ? [HOW_TO_ACCEPT, block]
    : ['`gitlab-fleet check` prints the `acceptedRisks` lines, which are too many for this comment.'];
}

function sectionBlock(section: Section, names: number): string {
  const { subjects, meaning, lines } = section;
  const { shown, omitted } = fitted(lines, LONGEST.section, (line) => clipped(line, LONGEST.line));
  return [
    `### ${escaped(titleOf(section))}`,
    subjects.length > 1 ? nameList(subjects, names) : '',
    meaning.map((line) => `- ${cell(line)}`).join('\n'),
    lines.length > 0 ? fenced('diff', shown) : '',
    omitted.length > 0 ? `Not shown: ${count(omitted.length, 'more line')}. ${ELSEWHERE}` : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A review comment. Risks get the room first, and whatever is left out is counted. */
export function reportMarkdown(report: Report): string {
  const blocks = ['## GitLab fleet', `**${cell(summaryOf(report))}**`];
  const room = () => LIMIT - RESERVE.notes - size(blocks.join('\n\n'));
  const groups = groupRisks(report.risks);
  blocks.push(...riskBlocks(groups, room() - RESERVE.changes));
  blocks.push(...acceptanceBlocks(groups, (room() - RESERVE.changes) / 2));
  const stale = report.staleAcceptances.map(({ location }) => formatLocation(location));
  if (stale.length > 0)
    blocks.push(`These \`acceptedRisks\` match nothing, and can go: ${cell(listOf(stale, 10))}.`);

  const { shown, omitted } = fitted(sectionsOf(report.changes), room(), sectionBlock);
  blocks.push(...shown);
  if (omitted.length > 0)
    blocks.push(
      `**Not shown for lack of room: ${count(omitted.length, 'more group')} of changes.** ${ELSEWHERE}`,
    );
  return blocks.join('\n\n');
}
