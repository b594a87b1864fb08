// The chart's runner as its values describe it, whether a field wrote them or a person.
import { listAt, textAt } from '../model/json';
import { secretName } from './components/common';
import { RUNNER, RUNNER_TOKEN, TOKEN_KEY } from './keys/runner';
import { Reader } from './reader';

export const DEFAULT_JOB_IMAGE = 'ubuntu:22.04';

/** The runner fills in its own version. */
export const HELPER_IMAGE =
  'registry.gitlab.com/gitlab-org/gitlab-runner/gitlab-runner-helper:x86_64-v${CI_RUNNER_VERSION}';

/** The helper that runs under whichever user id OpenShift gives to a job. */
export const OPENSHIFT_HELPER_IMAGE =
  'registry.gitlab.com/gitlab-org/ci-cd/gitlab-runner-ubi-images/gitlab-runner-helper-ocp:x86_64-v${CI_RUNNER_VERSION}';

/** A text under `[runners.kubernetes]`. On registering, the environment beats the chart's TOML. */
function executorSetting(release: Reader, key: string): string | undefined {
  const variable = `KUBERNETES_${key.toUpperCase()}`;
  const listed = release.list(RUNNER.envVars).findLast((each) => textAt(each, 'name') === variable);
  const toml = release.text(RUNNER.runners.config) ?? '';
  const [, table = ''] = /^\s*\[runners\.kubernetes\](.*?)(?=^\s*\[|$(?!.))/ms.exec(toml) ?? [];
  const [, written] = new RegExp(`^\\s*${key}\\s*=\\s*["'](.*?)["']\\s*(#.*)?$`, 'm').exec(table) ?? [];
  return textAt(release.map(RUNNER.extraEnv), [variable]) ?? textAt(listed, 'value') ?? written;
}

/** Where jobs run. `own` is the release's namespace. */
export function jobsRunIn(release: Reader, own: string): string {
  const stated = executorSetting(release, 'namespace') ?? own;
  if (!stated.includes('{{')) return stated;
  const named = stated.includes('.jobNamespace') ? release.text(RUNNER.runners.jobNamespace) : undefined;
  return named ?? (stated.includes('.Release.Namespace') ? own : stated);
}

/** Whoever may start pods in GitLab's namespace can mount its Secrets. The chart's own Role lets the runner read them. */
export function reachesSecrets(release: Reader, own: string): boolean {
  if (!release.isOn(RUNNER.install)) return false;
  const hasRole = release.isOn(RUNNER.rbac.create);
  const roleIsIn = release.text(RUNNER.runners.jobNamespace) ?? release.text(RUNNER.namespace) ?? own;
  const isClusterWide = release.isOn(RUNNER.rbac.clusterWideAccess);
  return jobsRunIn(release, own) === own || (hasRole && (isClusterWide || roleIsIn === own));
}

/** The Secret from which the runner reads its token. */
export function tokenSecretOf(release: Reader): string {
  const mounted = release
    .list(RUNNER.secrets)
    .find((secret) => listAt(secret, 'items').some((item) => textAt(item, 'path') === TOKEN_KEY));
  return textAt(mounted, 'name') ?? secretName(RUNNER_TOKEN, release);
}

/** The Secret that `runners.secret` names in vain. */
export function ignoredTokenSecret(release: Reader): string | undefined {
  const named = release.text(RUNNER.runners.secret);
  return named && named !== tokenSecretOf(release) ? named : undefined;
}

/** What every job pulls, and what one that names no image does. */
export function jobImages(release: Reader, version: string): string[] {
  const hasOwnConfig = release.stated(RUNNER.runners.config) !== undefined;
  const helper = executorSetting(release, 'helper_image') ?? HELPER_IMAGE;
  const image = executorSetting(release, 'image') ?? (hasOwnConfig ? [] : DEFAULT_JOB_IMAGE);
  return [helper.replace(/\$\{?CI_RUNNER_VERSION\}?/, version), image].flat();
}
