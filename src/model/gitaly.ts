import type { ReleaseFacts } from './facts';
import type { InstanceSpec } from './schema/instance';

export const hasExternalDefault = ({ gitaly }: InstanceSpec): boolean =>
  gitaly?.external?.some(({ name }) => name === 'default') ?? false;

/** The storages that are on servers of the user's, each as `name (at host)`. */
export const externalStorages = ({ gitaly }: Pick<ReleaseFacts, 'gitaly'>): string[] =>
  gitaly.storages.filter((storage) => storage.includes(' (at '));

export const runsGitaly = (facts: Pick<ReleaseFacts, 'gitaly'>): boolean =>
  facts.gitaly.storages.length > externalStorages(facts).length;
