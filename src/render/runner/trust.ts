import { RUNNER } from '../../chart/keys/runner';
import type { Draft } from '../../model/draft';
import type { Share } from './share';
import { table } from './toml';

const IN_RUNNER = '/custom-cas';

/** Where the runner's documentation tells jobs to look. */
const IN_JOBS = '/etc/gitlab-runner/certs';

export const authoritiesSecret = (instance: string): string => `${instance}-custom-cas`;

/**
 * A secrets provider delivers to the instance's namespace alone, so the runner copies the certificates on as it
 * starts. It takes nothing but `.crt` files: a Secret with unlisted keys may hold a private one.
 */
const copyScript = (secret: string, namespace: string): string => `set -euo pipefail
account=/var/run/secrets/kubernetes.io/serviceaccount
bundle=$(awk 1 ${IN_RUNNER}/*.crt | base64 | tr -d '\\n')
printf '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"${secret}"},"data":{"ca.crt":"%s"}}' "$bundle" |
  curl --fail --silent --show-error --output /dev/null --request PATCH --data-binary @- \\
    --cacert "$account/ca.crt" --header "Authorization: Bearer $(cat "$account/token")" \\
    --header 'Content-Type: application/apply-patch+yaml' \\
    'https://kubernetes.default.svc/api/v1/namespaces/${namespace}/secrets/${secret}?fieldManager=runner&force=true'
`;

/** The runner and its helper are written in Go, which adds the files in `SSL_CERT_DIR` to the system's bundle. */
export function trust({ instance, values, secrets }: Draft, namespace: string): Share {
  const sources = secrets
    .filter(({ field }) => field === 'customCAs')
    .map(({ name, keys }) => ({
      secret: { name, ...(keys.length > 0 && { items: keys.map((key) => ({ key, path: key })) }) },
    }));
  if (sources.length === 0) return {};
  const name = authoritiesSecret(instance.name);
  values.set(
    RUNNER,
    { extraEnv: { SSL_CERT_DIR: IN_RUNNER }, preEntrypointScript: copyScript(name, namespace) },
    'runner',
    'customCAs',
  );
  return {
    mounts: [{ name: 'custom-cas', at: IN_RUNNER, sources }],
    environment: { SSL_CERT_DIR: `/etc/ssl/certs:${IN_JOBS}` },
    toml: table('[[runners.kubernetes.volumes.secret]]', { name, mount_path: IN_JOBS, read_only: true }),
  };
}
