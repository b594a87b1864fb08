import type { VersionMap } from '../../../model/catalog';
import type { Facts, ReleaseFacts } from '../../../model/facts';
import { hasHiddenPart } from '../../../model/hidden';
import { idOf } from '../../../model/instance';
import { formatPath, leaves } from '../../../model/json';
import { about, type Finding } from '../finding';
import { backendVersionRules } from './backend-versions';
import { backendRules } from './backends';
import { bucketRules, connectionRules, endpointRules, registryDocumentRules } from './buckets';
import { keyHomeRules, keysImageRules } from './keys';
import { deliveryRules, retirementRules } from './lifecycle';
import { networkRules } from './network';
import { releaseRules, valuesFileRules } from './release';
import { otherDatabaseRules, serverRules } from './servers';
import { versionRules } from './version';

/** What the guard has to say about one instance going from `before` to `after`. Pure. */
export const findingsBetween = (before: Facts, after: Facts, map?: VersionMap): Finding[] =>
  about(idOf(after), [
    ...retirementRules(before, after),
    ...versionRules(before, after, map),
    ...releaseRules(before, after),
    ...backendRules('postgres', before, after),
    ...backendRules('redis', before, after),
    ...backendRules('elasticsearch', before, after),
    ...(['postgres', 'redis', 'elasticsearch'] as const).flatMap((role) =>
      backendVersionRules(role, before, after),
    ),
    ...otherDatabaseRules(before, after),
    ...bucketRules(before, after),
    ...registryDocumentRules(before, after),
    ...endpointRules(before, after),
    ...deliveryRules(before, after),
    ...keyHomeRules(before, after),
    ...keysImageRules(before, after),
    ...networkRules(before, after),
    ...valuesFileRules(before.valuesFiles?.join('+'), after.valuesFiles?.join('+')),
  ]);

/** The same for taking over a live release, which tells less about itself than an instance does. */
export const findingsOnAdopting = (live: ReleaseFacts, after: Facts, map?: VersionMap): Finding[] =>
  about(idOf(after), [
    ...versionRules(live, after, map),
    ...releaseRules(live, after),
    ...keysImageRules(live, after),
    ...serverRules('postgres', live, after),
    ...serverRules('redis', live, after),
    ...otherDatabaseRules(live, after),
    ...bucketRules(live, after),
    ...connectionRules(live, after),
    // Keeping the same files is no comfort here, because our values beat theirs.
    ...valuesFileRules(
      live.valuesFiles?.join('+'),
      live.valuesFiles ? 'the values of this fleet' : after.valuesFiles?.join('+'),
    ),
  ]);

/** The facts that live only in the cluster, where they can change without the guard's knowing. */
export function unguardedFacts({
  storageConnection,
  registryStorage,
  valuesFiles = [],
  hiddenGitaly = {},
  ...facts
}: Facts): string[] {
  const hidden = leaves(facts).filter(([, value]) => hasHiddenPart(value));
  const names = hidden.map(([path]) => formatPath(path[0] === 'buckets' ? ['buckets'] : path));
  const custom = facts.modes.objectStorage === 'custom' ? ['endpoint'] : [];
  return [
    ...new Set([
      ...names,
      ...Object.keys(hiddenGitaly),
      ...custom,
      ...valuesFiles.map((file) => `whatever ${file} sets`),
    ]),
  ].sort();
}
