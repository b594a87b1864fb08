import { runner } from '../../chart/components/runner';
import { RUNNER, RUNNER_TOKEN } from '../../chart/keys/runner';
import { Reader } from '../../chart/reader';
import { ignoredTokenSecret, jobsRunIn, reachesSecrets } from '../../chart/runner-jobs';
import type { FinalValues } from '../../model/chart-values';
import { releaseKindOf, syncNamespaceOf } from '../../model/clusters';
import type { Draft } from '../../model/draft';
import { jobsNamespaceOf } from '../../model/instance';
import { overlaps } from '../../model/json';
import { dnsLabel } from '../../model/schema/common';
import { fieldBehind } from '../chart/origin';
import { OPERATORS_NAMESPACE } from '../operators/catalog';

/** The field writes each of these whole, and a list or a text from another tier does not merge with it. */
const WHOLE = [
  RUNNER.runners.config,
  RUNNER.runners.secret,
  RUNNER.secrets,
  RUNNER.volumes,
  RUNNER.volumeMounts,
  RUNNER.preEntrypointScript,
  RUNNER.serviceAccount.name,
];

export function checkRunner(draft: Draft, final: FinalValues): void {
  const jobs = jobsNamespaceOf(draft.instance);
  const release = Reader.of(draft, final);
  if (jobs === undefined) {
    if (release.stated(RUNNER.install) === true) checkWritten(draft, final, release);
    return;
  }
  if (releaseKindOf(draft.instance.cluster) === 'gitlab-operator') {
    const fix = "Remove it, and run one with GitLab's Runner Operator.";
    draft.report('error', 'runner', 'cannot take effect: the GitLab Operator installs no runner', fix);
  }
  if (isFree(draft, jobs)) checkOverrides(draft, final, release, jobs);
}

/** A runner from `helm.values`. Only warnings, because such a release does install. */
function checkWritten({ instance: { namespace }, report }: Draft, final: FinalValues, release: Reader): void {
  const ignored = ignoredTokenSecret(release);
  if (ignored !== undefined && release.stated(RUNNER_TOKEN.renamedBy) === undefined)
    report(
      'warning',
      fieldBehind(final, RUNNER.runners.secret),
      `names the Secret ${ignored}, which GitLab's chart does not read, so the runner does not get that token`,
      `Use the field runner, or name it in ${RUNNER_TOKEN.renamedBy.path}.`,
    );
  if (reachesSecrets(release, namespace))
    report(
      'warning',
      fieldBehind(final, RUNNER.install),
      "brings a runner that can read GitLab's Secrets, the Rails keys among them",
      'Use the field runner, which keeps it and its jobs to a namespace of their own.',
    );
}

/** The runner may start pods and read Secrets there. */
function isFree({ instance: { namespace, cluster }, report }: Draft, jobs: string): boolean {
  const isTaken =
    [namespace, syncNamespaceOf(cluster), OPERATORS_NAMESPACE].includes(jobs) ||
    /^(default|openshift|(kube|openshift)-.*)$/.test(jobs);
  if (isTaken) {
    const message = `would let the runner read the Secrets in ${jobs}, which is ${jobs === namespace ? "GitLab's own" : "the cluster's"}`;
    report('error', 'runner.namespace', message, 'Give jobs a namespace of their own.');
  } else if (!dnsLabel.safeParse(jobs).success) {
    const fix = 'A namespace has at most 63 characters, and a letter or digit at each end.';
    report('error', 'runner.namespace', `gives the name ${jobs}, which Kubernetes refuses`, fix);
  }
  return !isTaken;
}

function checkOverrides(
  { instance, report }: Draft,
  final: FinalValues,
  release: Reader,
  jobs: string,
): void {
  if (!runner.isOn(release)) {
    const message = "turns off the runner that the field runner asks for, and leaves the jobs' namespace";
    report('warning', fieldBehind(final, RUNNER.install), message, 'Remove one of the two.');
    return;
  }
  const clashing = WHOLE.filter((key) => {
    const fields = final.assignments
      .filter((each) => overlaps(each.path, key.segments))
      .map(({ field }) => field?.[0]);
    return fields.includes('helm') && fields.some((field) => field !== 'helm');
  });
  for (const key of clashing) {
    const fix = `Remove it. To change a setting of config.toml, set its variable in ${RUNNER.extraEnv.path}.`;
    report('error', key.field, 'cannot be merged with what the field runner puts there', fix);
  }
  if (clashing.length > 0) return;
  if (jobsRunIn(release, instance.namespace) !== jobs || reachesSecrets(release, instance.namespace)) {
    const message = `gives the runner or its jobs a place outside the namespace ${jobs}`;
    report('error', RUNNER.field, message, 'Remove rbac and KUBERNETES_NAMESPACE from it.');
  }
}
