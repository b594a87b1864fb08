// Matches the patterns of entries against the paths of differences.
import type { Path } from '../model/json';
import { memoized } from '../model/memoized';
import { Key } from './key';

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
export const matchedDepth = (pattern: string, address: string): number | undefined =>
  compiled(pattern).exec(address)?.[0].split('.').length;

/** The pattern for any of these keys or paths. */
export const anyOf = (...keys: readonly (Key | string)[]): string =>
  `{${keys.map((key) => (typeof key === 'string' ? key : key.path)).join(',')}}`;

/** The same among all differences, where a path begins with `values` or with a kind. */
export const inValues = (...keys: readonly (Key | string)[]): string => `${VALUES}.${anyOf(...keys)}`;
