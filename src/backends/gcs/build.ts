import { TOOLBOX } from '../../chart/components/toolbox';
import type { Draft } from '../../model/draft';
import type { BucketRule } from '../common/buckets';
import { compositionOf } from '../common/composition';
import { BACKUPS, CONNECTION, wireStorage } from '../common/storage';
import { keyFile, rails, registry } from './formats';

export const TITLE = 'Google Cloud Storage';

const PROJECT = 'objectStorage.project';

const bucketRule: BucketRule = {
  pattern: /^(?!goog)(?!.*google)/,
  fix: 'A bucket name there does not begin with "goog" or contain "google".',
};

export function build(draft: Draft): void {
  const { instance, values, report } = draft;
  const { project, identity, existing } = instance.spec.objectStorage ?? {};
  // The toolbox uses the pod's identity exactly if it has no configuration at all.
  const backups = identity && !existing?.backups ? undefined : BACKUPS;
  if (project === undefined && (backups ?? !existing?.connection)) {
    report('error', PROJECT, 'is required with the provider gcs', "Add the ID of the buckets' project.");
    return;
  }
  wireStorage(draft, {
    provider: 'gcs',
    title: TITLE,
    backups,
    isPublic: true,
    bucketRule,
    compose: (slot) =>
      compositionOf(instance, slot, slot === CONNECTION ? rails : slot === BACKUPS ? keyFile : registry, {
        project,
      }),
  });
  if (backups) values.copy(TOOLBOX.backups.objectStorage.config.gcpProject, PROJECT);
}
