import type { Rendered } from '../render/render';
import type { Assignment } from '../model/chart-values';
import { masked } from '../model/credentials';
import type { Path } from '../model/json';
import { CHART_NAME } from '../repo/charts/tools';
import { causeOf } from '../review/guard/cause';
import { type Finding, isWritten, placeOf, standing } from './finding';
import { ownerOf } from './objects';
import { POST_RENDERER_FAILS } from './post-render';

/** One reason why Helm rendered nothing. */
export interface Failure {
  readonly message: string;
  readonly advice: string;
  /** Text that may name the values at fault. */
  readonly clues: string;
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The chart lists what it refuses under a heading such as `CONFIGURATION CHECKS:`, each as `topic: text`. */
function refusals(text: string): Failure[] {
  const body = text.replace(/^\s*[A-Z ]+:$/m, '').trim();
  return body.split(/\n(?=[\w.-]+:(?:\s|$))/).map((block) => ({
    message: `refuses these values: ${oneLine(block)}`,
    advice: 'Change the values as the chart asks.',
    clues: block,
  }));
}

/** Helm lists them under the name of each sub-chart. */
function schemaViolations(text: string): Failure[] {
  let subchart = '';
  return text.split('\n').flatMap((line) => {
    subchart = /^(\S+):$/.exec(line)?.[1] ?? subchart;
    const [, pointer, dotted, reason] = /^- (?:at '([^']*)'|(\S+)): (.*)/.exec(line) ?? [];
    if (reason === undefined) return [];
    const path = [subchart === CHART_NAME ? '' : subchart, ...(pointer ?? dotted ?? '').split(/[./]/)]
      .filter(Boolean)
      .join('.');
    return {
      message: `refuses ${path}: ${reason}`,
      advice: "Give what the chart's schema asks for.",
      clues: path,
    };
  });
}

/** Of a stack of templates that include one another, only the last says what went wrong. */
function crash(text: string): Failure {
  const frames = [...text.matchAll(/executing "[^"]*" at <(.*?)>:\s/gs)];
  const last = frames.at(-1);
  const reason = oneLine(last ? text.slice(last.index + last[0].length) : text);
  const owner = ownerOf(/[\w-]+\/(?:charts|templates)\/[^\s:"]+/.exec(text)?.[0] ?? '');
  const read = last?.[1]?.replace(
    /\$?\.Values\.(global\.)?/g,
    (_, global?: string) => global ?? owner.map((key) => `${key}.`).join(''),
  );
  return {
    message: `cannot render these values: ${reason}${read === undefined ? '' : `, at ${oneLine(read)}`}`,
    advice: "Compare the value's type with the chart's values.yaml. A null removes the chart's default.",
    clues: read ?? `${owner.join('.')} ${reason}`,
  };
}

/** What Helm's error output says, without its warnings, the way through the templates and any credential. */
export function failuresOf(output: string): Failure[] {
  const stderr = masked(output);
  if (stderr.startsWith(POST_RENDERER_FAILS))
    return [
      {
        message: stderr,
        advice: 'Flux would fail in the same way. Change the post-renderer to fit what this chart renders.',
        clues: '',
      },
    ];
  const start = /^Error: /m.exec(stderr);
  const text = stderr
    .slice(start ? start.index + start[0].length : 0)
    .replace(/^Use --debug flag.*/m, '')
    .trim();
  const refused = /execution error at \([^)]*\): (.*)/s.exec(text)?.[1];
  if (refused !== undefined) return refusals(refused);
  const violations = text.includes('specifications of the schema') ? schemaViolations(text) : [];
  return violations.length > 0 ? violations : [crash(text)];
}

/** Too common to point at any one value. */
const VAGUE = new Set(['global', 'gitlab', 'appconfig', 'enabled', 'name', 'secret', 'key']);

function longestSharedRun(path: Path, mention: readonly string[]): number {
  const runFrom = (i: number, j: number): number =>
    i < path.length && path[i] === mention[j] ? 1 + runFrom(i + 1, j + 1) : 0;
  return Math.max(0, ...path.flatMap((_, i) => mention.map((__, j) => runFrom(i, j))));
}

/**
 * The value that a message is most likely about. What someone wrote under `helm.values` is suspected before what
 * we derived from a field, which counts only where the message names it in full.
 */
function culpritOf(rendered: Rendered, clues: string): Assignment | undefined {
  const prose = clues.replace(/https?:\S+/g, '');
  const mentions = (prose.match(/[\w-]+(?:\.[\w-]+)+/g) ?? []).map((mention) => mention.split('.'));
  const words = new Set(prose.toLowerCase().match(/[\w-]+/g));
  const scoreOf = (assignment: Assignment): number => {
    const { path, field } = assignment;
    const run = Math.max(0, ...mentions.map((mention) => longestSharedRun(path, mention)));
    if (!isWritten(assignment)) return field && run === path.length ? 0.5 : 0;
    const named = path
      .map((key) => String(key).toLowerCase())
      .filter((key) => words.has(key) && !VAGUE.has(key));
    return named.length > 0 || run === path.length ? named.length + run : 0;
  };
  const scored = standing(rendered).map((assignment) => ({ assignment, score: scoreOf(assignment) }));
  const top = Math.max(...scored.map(({ score }) => score));
  const best = scored.filter(({ score }) => score > 0 && score === top).map(({ assignment }) => assignment);
  const last = best.at(-1);
  // Of several that are equally likely in one layer, blame the map that holds them all.
  const rivals = best.filter(({ rank }) => rank === last?.rank);
  const parting = last?.field?.findIndex((key, at) => rivals.some(({ field }) => field?.[at] !== key)) ?? -1;
  return last && parting > 0 ? { ...last, field: last.field?.slice(0, parting) } : last;
}

export function renderFindings(rendered: Rendered, version: string, stderr: string): Finding[] {
  return failuresOf(stderr).map(({ message, advice, clues }) => ({
    check: 'render',
    severity: 'error',
    place: stderr.startsWith(POST_RENDERER_FAILS)
      ? causeOf(rendered.instance, ['helm.postRenderers'])
      : placeOf(rendered, culpritOf(rendered, clues)),
    message: `chart ${version} ${message}`,
    fix: advice,
  }));
}
