// A name with its value in a text: in a script, a command line, a file of settings or a message.
import { type Certainty, certaintyOfName, isSetting } from './names';

/** Where a credential stands in a text. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly certainty: Certainty;
}

/** A text within JSON has a backslash before each quote. */
const QUOTE = String.raw`\\?["']`;

/** What may stand between a name and its value. */
const LINK = new RegExp(
  [
    String.raw`(?<closed>${QUOTE}\]?)?(?:[ \t]{0,40}(?<equals>:=|=>|=(?![=~]))[ \t]{0,40}|(?<colon>[ \t]?:[ \t]{1,40}(?:[|>][-+]?\r?\n {1,80})?|(?<=["']):))`,
    // A variable of a pod, or an operation of a patch.
    String.raw`["'\\,\s]{1,80}value(?:${QUOTE})?:[ \t]{0,40}`,
    String.raw`>(?=[^<\s]{1,200}</)`,
    String.raw`(?<space>[ \t]{1,40})`,
  ].join('|'),
  'y',
);
const VALUE = new RegExp(
  String.raw`^(?<quote>${QUOTE})?(?<value>(?:[^\s"'\\]|\\(?!["'n]))*)(?<after>.{0,3})`,
  's',
);

/** How much is read on each side of a name. The bound keeps a search linear. */
const REACH = 200;

/** The start of what a shell, a template or a format fills in, and of what an example leaves out. */
const FILLED_IN =
  /^(\0|\$[({]|\$([A-Z_][A-Z\d_]*|[a-z_]+|\d|)(?![\w$])|[`<]|#\{|%[({\w]|__|\*+$|\.\.\.|\{\w*\})/;
/** Outside quotes, these begin a map, a list or the next thing. */
const SYNTAX = /^([{[(&;,)}\]]|[|>][-+]?$)/;
const CALL = /^[A-Za-z_][A-Za-z_.:]*(\([\w$]|\[[\w:]|[([]$|\(\))/;
const WORD = /^([A-Za-z]+|\d{1,4})[.,:;]?$|:$/;

/** Code, a pattern or the name of something else would be written like this, but so could a password. */
const DOUBTFUL = /^(\W|\d{1,4}$|[A-Za-z_]+(\.[A-Za-z_]+)+\W?$|[A-Z_]+_[A-Z_]+\W?$)/;

/** As in `Authorization: Bearer $TOKEN`, or `secretKey: password`, which names a key of a Secret. */
const SCHEME_OR_KEY = /^(bearer|basic|token|secret|password)$/i;

/** Settings of Redis and OpenLDAP, whose value follows a space. */
const DIRECTIVE = /^(requirepass|masterauth|bindpw|rootpw|auth_pass|sentinel-pass)$/;

interface Assignment {
  /** The line up to the name. */
  readonly before: string;
  readonly name: string;
  readonly link: Partial<Record<'closed' | 'equals' | 'colon' | 'space', string>>;
  readonly isQuoted: boolean;
  /** Its first word. */
  readonly value: string;
  readonly after: string;
}

/** A space alone gives a value to a flag, a directive, SQL's `PASSWORD`, and the password of a `.netrc` or the like. */
function takesValue({ before, name, isQuoted, value, after }: Assignment): boolean {
  if (name.startsWith('-')) return !value.startsWith('-');
  if (DIRECTIVE.test(name)) return true;
  if (!/passw(or)?d$/i.test(name)) return false;
  if (isQuoted) return true;
  return (
    /\blogin \S+ $/.test(before) || (/^\s*$/.test(before) && /^(\r?\n|$)/.test(after) && !WORD.test(value))
  );
}

function certaintyOf(assignment: Assignment): Certainty | undefined {
  const { before, name, link, isQuoted, value, after } = assignment;
  // The id of an accepted risk has `name=old->new`.
  const [bare = ''] = value.split(/[&;,)}]|->/);
  if (
    value === '' ||
    FILLED_IN.test(value) ||
    isSetting(bare) ||
    (!isQuoted && (SYNTAX.test(value) || CALL.test(value)))
  )
    return undefined;
  if (certaintyOfName(name) === 'possible' && SCHEME_OR_KEY.test(value)) return undefined;
  // A shell's comparison.
  if (link.closed && before.endsWith('$')) return undefined;
  if (link.space !== undefined && !takesValue(assignment)) return undefined;
  const isWord = !isQuoted && WORD.test(value);
  const goesOn = isWord && /^ [A-Za-z"]/.test(after);
  // As in a message: "cannot read the token: permission denied".
  if (link.colon && isWord && /([A-Za-z]{2} ["']?|\/)$/.test(before)) return undefined;
  if (goesOn && link.equals === undefined && !name.startsWith('-'))
    return link.colon && /^\s*$/.test(before) ? 'possible' : undefined;
  const mayBeOtherText =
    (name.endsWith('SECRET') && /^[a-z]+(-[a-z\d]+)*$/.test(bare)) ||
    (isWord && (/^(passwd|[A-Z][a-z]+)$/.test(name) || certaintyOfName(bare) !== undefined));
  return DOUBTFUL.test(value) || mayBeOtherText ? 'possible' : certaintyOfName(name);
}

/** A value ends with its closing quote, or else with its word. */
function endOf(text: string, start: number, quote: string): number {
  const pattern = new RegExp(
    quote ? String.raw`(?<!\\)${quote.replace('\\', '\\\\')}|\n` : String.raw`\s`,
    'g',
  );
  pattern.lastIndex = start;
  return pattern.exec(text)?.index ?? text.length;
}

export function assignmentsIn(text: string): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const { 0: name, index } of text.matchAll(/[\w.-]+/g)) {
    if (certaintyOfName(name) === undefined) continue;
    LINK.lastIndex = index + name.length;
    const link = LINK.exec(text);
    // In a shell, `NAME= command` gives the variable nothing.
    if (!link || /^=[ \t]/.test(link[0])) continue;
    const at = link.index + link[0].length;
    const { quote = '', value = '', after = '' } = VALUE.exec(text.slice(at, at + REACH))?.groups ?? {};
    const before =
      text
        .slice(Math.max(0, index - REACH), index)
        .split('\n')
        .at(-1) ?? '';
    const certainty = certaintyOf({
      before,
      name,
      link: link.groups ?? {},
      isQuoted: quote !== '',
      value,
      after,
    });
    if (certainty === undefined) continue;
    const start = at + quote.length;
    // A value within the last one ends with it, so that no text is searched twice.
    if (start >= end) end = endOf(text, start, quote);
    spans.push({ start, end, certainty });
  }
  return spans;
}
