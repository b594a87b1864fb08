import { getIn, listAt, textAt } from '../model/json';
import type { Manifest } from '../model/resource';
import { parseSelector } from '../model/selector';
import { backupCronJobName } from '../plans/backup-job';
import type { Subject } from '../plans/subject';
import { backupNeeds } from './backups';
import { about, type Checked, deletionOf, describing, MISSING, type Problem, type View } from './problem';
import { NAMESPACES, type Need } from './snapshot';

/** The claims of a backend have its operator's labels, and not ours. */
const claimsBeside = ({ facts }: Subject): Need => ({
  type: 'persistentvolumeclaim',
  namespace: facts.releaseNamespace,
});

const homeOf = ({ facts }: Subject): Need => ({ type: NAMESPACES, namespace: facts.releaseNamespace });

export const deletionNeeds = (subject: Subject): Need[] => [homeOf(subject), claimsBeside(subject)];

const problemOf = (
  view: View,
  part: Problem['part'],
  object: Manifest,
  reason: string | undefined,
): Problem[] =>
  reason === undefined
    ? []
    : [{ state: 'unready', part, message: about(object, reason), help: describing(view, object) }];

export function checkNamespace(view: View): Checked<never> {
  const home = homeOf(view.subject);
  const [live] = view.snapshot.list(home);
  if (live) return { problems: problemOf(view, 'namespace', live, deletionOf(live)) };
  return {
    problems: [{ state: 'unready', part: 'namespace', message: `Namespace ${home.namespace}: ${MISSING}` }],
  };
}

/** It holds a pod's scratch files, and goes with that pod. */
const isEphemeral = (claim: Manifest): boolean =>
  listAt(claim, 'metadata.ownerReferences').some((owner) => textAt(owner, 'kind') === 'Pod');

/** A deleted claim serves its pod as if nothing had happened, and is gone with its data when that pod next restarts. */
export function checkClaims(view: View): Checked<never> {
  const { subject, snapshot } = view;
  const selectors = [
    subject.selector(),
    ...subject.allManaged.map(({ backend, store }) => backend.retainedSelector(store.metadata.name)),
  ].map(parseSelector);
  const problems = snapshot
    .list(claimsBeside(subject))
    .filter(
      (claim) => !isEphemeral(claim) && selectors.some((selects) => selects?.(claim.metadata.labels ?? {})),
    )
    .flatMap((claim) => {
      const loss = getIn(claim, 'status.phase') === 'Lost' ? 'it has lost its volume' : undefined;
      return problemOf(view, 'volumes', claim, deletionOf(claim) ?? loss);
    });
  return { problems };
}

export const checkBackupCronJob = (view: View): Checked<never> => ({
  problems: backupNeeds(view.subject)
    .flatMap((need) => view.snapshot.find(need, backupCronJobName(view.subject)) ?? [])
    .flatMap((cronJob) => problemOf(view, 'backup', cronJob, deletionOf(cronJob))),
});
