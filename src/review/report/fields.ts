import { HIDDEN } from '../../model/credentials';
import { type FieldChange, rawChanges, redacted } from '../field-changes';

export const fieldChanges = (old: unknown, next: unknown): FieldChange[] =>
  rawChanges(old, next).map(redacted);

const isText = (value: unknown): value is string => typeof value === 'string' && value.includes('\n');

/** A field's change as lines that begin with `-`, `+` or a space. */
export function fieldLines({ path, before, after }: FieldChange): string[] {
  if (isText(before) && isText(after)) {
    const only = (sign: string, text: string, other: string) => {
      const others = new Set(other.split('\n'));
      return text.split('\n').flatMap((line) => (others.has(line) ? [] : `${sign}     ${line}`));
    };
    const lines = [...only('-', before, after), ...only('+', after, before)];
    if (lines.length > 0) return [`    ${path}:`, ...lines];
  }
  const line = (sign: string, value: unknown) =>
    value === undefined ? [] : [`${sign}   ${path}: ${value === HIDDEN ? HIDDEN : JSON.stringify(value)}`];
  return [...line('-', before), ...line('+', after)];
}
