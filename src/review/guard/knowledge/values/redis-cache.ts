import { isDeepStrictEqual } from 'node:util';
import { REDIS } from '../../../../chart/keys/redis';
import { getIn, textAt } from '../../../../model/json';
import { type Entry, harmless, type Test, warns } from '../../accounting/entries';

const CACHE_VALUES = REDIS.cache.path;

const STALE = {
  rule: 'redis-cache',
  harm: 'the cache moves, and GitLab would use any outdated entries that are left in that Redis',
  fix: 'Unless it is new, run "gitlab-rake cache:clear" in the toolbox once this is deployed.',
  fields: ['redis.cache'],
};

const USUAL: Readonly<Record<string, string>> = { port: '6379', database: '0', scheme: 'redis' };

/** What the cache does not state, the chart takes from the main Redis. */
const staysInEffect: Test = ({ path, old, next }) => {
  const key = String(path.at(-1));
  const [from, to] = [old, next].map(
    (values) =>
      textAt(values, `${CACHE_VALUES}.${key}`) ?? textAt(values, `global.redis.${key}`) ?? USUAL[key],
  );
  return from === to;
};

/** The same for a login, which newer charts also read under `auth`. */
const keepsTheLogin: Test = ({ old, next }) => {
  const [from, to] = [old, next].map((values) => {
    const own = getIn(values, `${CACHE_VALUES}.password`) ?? getIn(values, `${CACHE_VALUES}.auth`);
    return ['enabled', 'secret', 'key'].map(
      (key) => getIn(own, key) ?? getIn(values, `global.redis.auth.${key}`),
    );
  });
  return isDeepStrictEqual(from, to);
};

const isNew: Test = ({ old }) => getIn(old, CACHE_VALUES) === undefined;
const isGone: Test = ({ next }) => getIn(next, CACHE_VALUES) === undefined;

/** With no cache of its own, GitLab keeps it in the main Redis, which still has what it held before. */
export const REDIS_CACHE: readonly Entry[] = [
  warns(STALE, `${CACHE_VALUES}.host`, (found) => !isNew(found)),
  harmless(
    `${CACHE_VALUES}.{host,port,database,scheme,password,sentinels}`,
    (found) => isNew(found) || isGone(found),
  ),
  harmless(`${CACHE_VALUES}.{port,database,scheme}`, staysInEffect),
  harmless(`${CACHE_VALUES}.{password,auth}`, keepsTheLogin),
  warns(STALE, `${CACHE_VALUES}.{port,database}`),
];
