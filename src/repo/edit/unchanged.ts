import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal, type Source } from '../../model/diagnostics';

export const changedMeanwhile = (file: string): Refusal =>
  new Refusal(`${file} was changed while this command ran, and that change is kept. Run the command again.`);

/** The text of a document's file, with any byte order mark. An edit holds only for the text that it was worked out from. */
export function textBehind(root: string, source: Source): string {
  const { file } = source.locate([]);
  const text = readFileSync(join(root, file), 'utf8');
  if (text.replace(/^\uFEFF/, '') !== source.fileText) throw changedMeanwhile(file);
  return text;
}

/** Gives each file as it was when it was first asked for, and nothing for one that was not there. */
export function firstReading(root: string): (file: string) => Buffer | undefined {
  const read = new Map<string, Buffer | undefined>();
  return (file) => {
    const path = join(root, file);
    if (!read.has(file)) read.set(file, existsSync(path) ? readFileSync(path) : undefined);
    return read.get(file);
  };
}
