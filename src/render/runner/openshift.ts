import { isOpenShift } from '../../model/clusters';
import type { Draft } from '../../model/draft';
import type { Share } from './share';
import { table } from './toml';

const HOME = '/home/job';

/** OpenShift runs a job under a user id that its image does not know, and git must write to that user's home. */
export const home = ({ instance }: Draft): Share =>
  isOpenShift(instance.cluster)
    ? {
        environment: { HOME },
        toml: table('[[runners.kubernetes.volumes.empty_dir]]', { name: 'home', mount_path: HOME }),
      }
    : {};
