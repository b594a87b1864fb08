// Matches the patterns of entries against the paths of differences.
import type { Path } from '../../../model/json';
import { memoized } from '../../../model/memoized';

export * from '../../../chart/rulings';

/** Begins the path of a chart value, as a kind begins that of an object's field. */
export const VALUES = 'values';

const SYNTAX: Readonly<Record<string, string>> = {
  '**.': '(?:[^.]*\\.)*?',
  '*': '[^.]*',
  '.': '\\.',
  '{': '(?:',
  ',': '|',
  '}': ')',
};

const compiled = memoized((pattern) => {
  const source = pattern.replace(/\s/g, '').replace(/\*\*\.|[*.{,}]/g, (sign) => SYNTAX[sign] ?? sign);
  return new RegExp(`^${source}(?=\\.|$)`);
});

export const addressOf = (path: Path): string =>
  path.map((key) => String(key).replaceAll('.', '_')).join('.');

/** How many keys of the address the pattern takes, if it covers it. */
export const reach = (pattern: string, address: string): number | undefined =>
  compiled(pattern).exec(address)?.[0].split('.').length;
