import { k8s } from '../common/k8s';
import type { Draft } from '../../model/draft';
import { manifestOf } from '../../model/resource';

const FOLDER = '/etc/gitlab-fleet';
const SCRIPT = 'before-start.sh';

const ASK = 'REDISCLI_AUTH="$REDIS_PASSWORD" timeout 4 redis-cli -p "$SENTINEL_PORT"';

const beforeStart = (
  peers: string,
) => `# The entrypoint appends to this file, and Sentinel refuses a second "monitor" line.
: > /etc/redis/sentinel.conf
# Under a new ID it would count as one more voter.
SENTINEL_ID=$HOSTNAME
# The entrypoint's default is 0.0.0.0, which the operator corrects only while every Redis pod is ready.
IP=$(${ASK} -h ${peers} sentinel get-master-addr-by-name "$MASTER_GROUP_NAME" | grep -Ex '[0-9a-f]*[.:][0-9a-f.:]+')
`;

/** Clients believe the first sentinel that answers, so one that reaches no master must not be found in DNS. */
const readinessProbe = {
  exec: {
    command: ['sh', '-c', `${ASK} --csv sentinel master "$MASTER_GROUP_NAME" | grep -qF '"flags","master",'`],
  },
  // A new sentinel takes 5 seconds to call a master down.
  initialDelaySeconds: 10,
  periodSeconds: 5,
  timeoutSeconds: 5,
  // Outlasts a failover.
  failureThreshold: 6,
};

/**
 * What a RedisSentinel needs to come back from a restart or a replacement. The resource cannot set a command, but
 * the image's entrypoint is a Bash script, and Bash first reads the file that `BASH_ENV` names.
 *
 * The operator's gate GenerateConfigInInitContainer is no way out: it spells the append-only file's name with a
 * capital, so every Redis that it runs would start empty.
 */
export function sentinelStart(draft: Draft, statefulSet: string, retained: boolean | undefined) {
  const name = `${statefulSet}-start`;
  draft.resources.push({
    manifest: manifestOf(k8s.KubeConfigMap, {
      metadata: draft.metadata(name),
      // The Service of this name leads only to sentinels that are ready.
      data: { [SCRIPT]: beforeStart(draft.serviceHost(statefulSet)) },
    }),
    placement: 'backends',
    retained,
  });
  return {
    env: [{ name: 'BASH_ENV', value: `${FOLDER}/${SCRIPT}` }],
    volumeMount: {
      volume: [{ name: 'start', configMap: { name } }],
      mountPath: [{ name: 'start', mountPath: FOLDER }],
    },
    readinessProbe,
  };
}
