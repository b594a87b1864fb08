import { satisfies } from 'semver';
import { COMPONENTS } from '../../chart/components';
import { Reader } from '../../chart/reader';
import type { Draft } from '../../model/draft';
import type { BucketRule } from '../common/buckets';
import { compositionOf } from '../common/composition';
import { BACKUPS, CONNECTION, IDENTITY, REGISTRY_STORAGE, wireStorage } from '../common/storage';
import { ACCOUNT_NAME, rails, registry, toolbox } from './formats';

export const TITLE = 'Azure Blob Storage';

/** The webhook gives a token only to the pods that ask with this label. */
export const USES_IDENTITY = { 'azure.workload.identity/use': 'true' };

/** GitLab 17.9 brought workload identity, and the registry's second driver. */
const TOO_OLD = '<8.9.0-0';

const bucketRule: BucketRule = {
  pattern: /^[a-z\d]+(-[a-z\d]+)*$/,
  fix: "A container's name has only lower-case letters, digits and single hyphens.",
};

export function build(draft: Draft): void {
  const { instance, values, report } = draft;
  const { objectStorage: { account, identity } = {} } = instance.spec;
  const ours = wireStorage(draft, {
    provider: 'azure',
    title: TITLE,
    backups: BACKUPS,
    toolboxReadsConnection: true,
    isPublic: true,
    bucketRule,
    compose: (slot) =>
      compositionOf(instance, slot, slot === CONNECTION ? rails : slot === BACKUPS ? toolbox : registry, {
        [ACCOUNT_NAME]: account,
      }),
  });
  if (satisfies(instance.version.chart, TOO_OLD) && (identity ?? ours.includes(REGISTRY_STORAGE))) {
    const fix = 'Upgrade first, or use a key and give the registry an objectStorage.existing.registry.';
    report('error', 'objectStorage.provider', 'needs GitLab 17.9 for an identity or a registry', fix);
  }
  if (!identity) return;
  if (account === undefined && ours.length > 0) {
    const message = 'is required with an identity, which has no Secret to take it from';
    report('error', 'objectStorage.account', message, "Add the storage account's name.");
  }
  const release = Reader.of(draft);
  for (const labels of COMPONENTS.flatMap((component) => component.identityLabels(release) ?? []))
    values.set(labels, USES_IDENTITY, IDENTITY);
}
