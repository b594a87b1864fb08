import { formatPath, type Path } from '../model/json';
import { COMPONENTS } from './components';
import { INIT_IMAGES } from './components/common';
import { Key, keysFrom } from './key';
import * as bundled from './keys/bundled';
import * as geo from './keys/geo';
import * as gitlab from './keys/gitlab';
import * as mail from './keys/mail';
import * as objectStorage from './keys/object-storage';
import * as postgres from './keys/postgres';
import * as redis from './keys/redis';
import * as routing from './keys/routing';
import type { Reader } from './reader';

const ofTopics = [bundled, geo, gitlab, mail, objectStorage, postgres, redis, routing]
  .flatMap((topic): unknown[] => Object.values(topic).flat())
  .filter((exported) => exported instanceof Key);

const ofComponents = COMPONENTS.flatMap(({ values, globals }) => [values, ...globals]);

/** Every key that we know. */
export const KEYS: readonly Key[] = [
  ...new Set([...ofTopics, ...ofComponents, ...INIT_IMAGES].flatMap(keysFrom)),
];

const BY_PATH = new Map(KEYS.map((key) => [key.path, key]));

export const keyAt = (path: Path): Key | undefined => BY_PATH.get(formatPath(path));

/** The chart's default for any path among the values, if we know it. */
export function defaultAt(release: Reader, path: Path, kind?: 'listed' | 'implied'): unknown {
  const key = keyAt(path);
  return key && release.byDefault(key, kind);
}
