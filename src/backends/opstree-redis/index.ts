import { textAt } from '../../model/json';
import type { RedisBackend } from '../roles';
import { build } from './build';
import { buildCache } from './cache';
import { changes } from './changes';
import { monitoring } from './monitoring';
import { flows, images } from './network';
import { rotate } from './steps';

const PLURALS = ['redis', 'redisreplications', 'redissentinels'];

/** Redis run by the OT-Container-Kit operator. */
export const opstreeRedis: RedisBackend = {
  serves: ({ redis }) => redis.managed,
  honours: { fields: [], name: 'the Redis operator', choose: 'Set redis.managed to true' },
  build,
  buildCache,
  destinations: () => [],
  managed: {
    operator: {
      name: 'redis',
      title: 'OT-Container-Kit Redis Operator',
      group: 'redis.redis.opstreelabs.in',
      version: '0.26.1',
      repository: 'https://ot-container-kit.github.io/helm-charts',
      chart: 'redis-operator',
      usualNamespace: 'ot-operators',
      image: (version) => `quay.io/opstree/redis-operator:v${version}`,
      closedValues: ({ repository, tag, pullSecrets }) => ({
        // The chart's version is not always that of its image.
        redisOperator: { imageName: repository, imageTag: repository && tag, imagePullSecrets: pullSecrets },
      }),
    },
    kinds: {
      holdData: ['Redis', 'RedisReplication'],
      others: ['RedisSentinel'],
      applied: PLURALS,
      visible: PLURALS,
    },
    changes,
    images,
    proxied: () => [],
    flows,
    monitoring,
    unreadiness: (live) => (textAt(live, 'status.masterNode') ? undefined : 'it has no master'),
    compare: () => [],
    retainedSelector: (name) => `app=${name}`,
    rotate,
  },
};
