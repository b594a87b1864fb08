// The chart's runner as its values describe it, whether a field wrote them or a person.
import { expandPlaceholders, type Instance } from './instance';
import { getIn, listAt, textAt } from './json';

/** The key of the sub-chart's values. */
export const RUNNER = 'gitlab-runner';

export const TOKEN_KEY = 'runner-token';

/** Under GitLab's chart this names the token's Secret, and `runners.secret` only switches it on. */
export const SHARED_TOKEN = 'global.runner.registrationToken.secret';

export const DEFAULT_JOB_IMAGE = 'ubuntu:22.04';

/** The runner fills in its own version. */
export const HELPER_IMAGE =
  'registry.gitlab.com/gitlab-org/gitlab-runner/gitlab-runner-helper:x86_64-v${CI_RUNNER_VERSION}';

/** The helper that runs under whichever user id OpenShift gives to a job. */
export const OPENSHIFT_HELPER_IMAGE =
  'registry.gitlab.com/gitlab-org/ci-cd/gitlab-runner-ubi-images/gitlab-runner-helper-ocp:x86_64-v${CI_RUNNER_VERSION}';

export const hasRunner = (values: unknown): boolean => Boolean(getIn(values, `${RUNNER}.install`) ?? true);

/** The namespace that the field `runner` gives to jobs. */
export const jobsNamespaceOf = (instance: Instance): string | undefined =>
  instance.spec.runner && expandPlaceholders(instance.spec.runner.namespace ?? '{name}-jobs', instance);

/** The name of its Deployment, and the `app` label of its pods. */
export function runnerName(releaseName: string, values: unknown): string {
  const name = textAt(values, `${RUNNER}.nameOverride`) ?? RUNNER;
  const derived = releaseName.startsWith(name) ? releaseName : `${releaseName}-${name}`;
  return textAt(values, `${RUNNER}.fullnameOverride`) ?? derived;
}

/** A text under `[runners.kubernetes]`. On registering, the environment beats the chart's TOML. */
function executorSetting(values: unknown, key: string): string | undefined {
  const variable = `KUBERNETES_${key.toUpperCase()}`;
  const listed = listAt(values, `${RUNNER}.envVars`).findLast((each) => textAt(each, 'name') === variable);
  const toml = textAt(values, `${RUNNER}.runners.config`) ?? '';
  const [, table = ''] = /^\s*\[runners\.kubernetes\](.*?)(?=^\s*\[|$(?!.))/ms.exec(toml) ?? [];
  const [, written] = new RegExp(`^\\s*${key}\\s*=\\s*["'](.*?)["']\\s*(#.*)?$`, 'm').exec(table) ?? [];
  return textAt(values, [RUNNER, 'extraEnv', variable]) ?? textAt(listed, 'value') ?? written;
}

/** Where jobs run. `own` is the release's namespace. */
export function jobsRunIn(values: unknown, own: string): string {
  const stated = executorSetting(values, 'namespace') ?? own;
  if (!stated.includes('{{')) return stated;
  const named = stated.includes('.jobNamespace')
    ? textAt(values, `${RUNNER}.runners.jobNamespace`)
    : undefined;
  return named ?? (stated.includes('.Release.Namespace') ? own : stated);
}

/** Whoever may start pods in GitLab's namespace can mount its Secrets. The chart's own Role lets the runner read them. */
export function reachesSecrets(values: unknown, own: string): boolean {
  if (!hasRunner(values)) return false;
  const hasRole = getIn(values, `${RUNNER}.rbac.create`) !== false;
  const roleIsIn =
    textAt(values, `${RUNNER}.runners.jobNamespace`) ?? textAt(values, `${RUNNER}.namespace`) ?? own;
  const isClusterWide = getIn(values, `${RUNNER}.rbac.clusterWideAccess`) === true;
  return jobsRunIn(values, own) === own || (hasRole && (isClusterWide || roleIsIn === own));
}

/** The Secret from which the runner reads its token. */
export function tokenSecretOf(releaseName: string, values: unknown): string {
  const mounted = listAt(values, `${RUNNER}.secrets`).find((secret) =>
    listAt(secret, 'items').some((item) => textAt(item, 'path') === TOKEN_KEY),
  );
  return textAt(mounted, 'name') ?? textAt(values, SHARED_TOKEN) ?? `${releaseName}-gitlab-runner-secret`;
}

/** The Secret that `runners.secret` names in vain. */
export function ignoredTokenSecret(releaseName: string, values: unknown): string | undefined {
  const named = textAt(values, `${RUNNER}.runners.secret`);
  return named && named !== tokenSecretOf(releaseName, values) ? named : undefined;
}

/** What every job pulls, and what one that names no image does. */
export function jobImages(values: unknown, version: string): string[] {
  const hasOwnConfig = getIn(values, `${RUNNER}.runners.config`) !== undefined;
  const helper = executorSetting(values, 'helper_image') ?? HELPER_IMAGE;
  const image = executorSetting(values, 'image') ?? (hasOwnConfig ? [] : DEFAULT_JOB_IMAGE);
  return [helper.replace(/\$\{?CI_RUNNER_VERSION\}?/, version), image].flat();
}
