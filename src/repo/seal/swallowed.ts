// Finds where YAML may have taken a part of an unquoted value for its own syntax. No message quotes the value.
import { isAlias, isMap, isScalar, type Scalar, visit, type YAMLMap } from 'yaml';
import type { Diagnostics, Location } from '../../model/diagnostics';
import { locationOf, syntaxOf } from '../yaml/syntax';

export const VALUE_FIELDS = ['data', 'stringData'];

/** `rest` is the text from the end of the value on. */
function slipIn(value: Scalar, rest: string, aliased: ReadonlySet<string>): string | undefined {
  const { anchor, tag, type, source = '' } = value;
  if (anchor !== undefined && (source === '' || !aliased.has(anchor)))
    return 'begins with "&", which YAML takes for an anchor';
  if (tag !== undefined) return 'begins with "!", which YAML takes for a tag';
  if (type?.startsWith('BLOCK') && source === '')
    return 'begins with "|" or ">", which YAML takes for a block';
  if (type !== 'PLAIN') return undefined;
  if (/^[ \t]*#/.test(rest)) return 'has a "#", which YAML takes for the start of a comment';
  if (value.value === null && source !== '') return 'is a word or sign that YAML takes for no value';
  return source !== '' && /^, *\}/.test(rest) ? 'ends in ",", which YAML drops' : undefined;
}

/**
 * Reports the values that YAML has cut short. Returns where the keys stand that may be the end of the value before
 * them, as in `{secretKey: abc,TAIL: x}`.
 */
export function checkSwallowed(file: string, text: string, diagnostics: Diagnostics): Location[] {
  const syntax = syntaxOf(text);
  const at = ({ range }: Scalar) => locationOf(file, syntax, range?.[0] ?? 0);
  const tails: Location[] = [];
  for (const document of syntax.documents.filter(({ errors }) => errors.length === 0)) {
    const aliased = new Set<string>();
    const maps: [field: string, entries: YAMLMap][] = [];
    visit(document, (_, node) => {
      if (isAlias(node)) aliased.add(node.source);
      if (!isMap(node)) return;
      for (const field of VALUE_FIELDS) {
        const entries = node.get(field);
        if (isMap(entries)) maps.push([field, entries]);
      }
    });
    for (const [field, { items, flow }] of maps)
      for (const [index, { key, value }] of items.entries()) {
        if (!isScalar(key) || !isScalar(value)) continue;
        const slip = slipIn(value, text.slice(value.range?.[1]), aliased);
        const place = { source: { locate: () => at(key) }, path: [field] };
        const fix = 'Put the whole value in single quotes, and any comment on a line of its own.';
        if (slip) diagnostics.error(place, `this value ${slip}`, fix);
        const next = items[index + 1]?.key;
        if (flow && field === 'stringData' && value.type === 'PLAIN' && isScalar(next)) tails.push(at(next));
      }
  }
  return tails;
}
