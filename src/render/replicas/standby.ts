import { backendOf } from '../../backends';
import { REGISTRY } from '../../chart/components/registry';
import type { Facts } from '../../model/facts';
import { compareGitlabs, gitlabName, isSecondary } from '../../model/geo';
import { hasHiddenPart } from '../../model/hidden';
import type { Report } from '../../model/report';
import { DEFAULT_ENDPOINT } from '../../model/schema/object-storage';
import { lackedStorages, mayShare, type Member } from './common';

export const BACKUPS_FROM = 'objectStorage.backupsFrom';

function placeOfTags({ domains, otherDatabases }: Facts): string | undefined {
  if (domains.registry === undefined) return undefined;
  return otherDatabases?.[REGISTRY.database.path] === undefined ? 'the bucket' : 'a database';
}

/** The standby's toolbox reads the source's bucket with its own credentials, so on its own server. */
export function checkStandby({ instance, facts }: Member, source: Member, report: Report): void {
  const { id } = source.instance;
  const refuse = (message: string, fix: string) => {
    report('error', BACKUPS_FROM, message, fix);
  };
  const bucket = source.facts.buckets.backups;
  if (isSecondary(facts))
    refuse('cannot be used on a Geo secondary, whose database is read-only', 'Remove it.');
  if (isSecondary(source.facts))
    refuse(`${id} is a Geo secondary, which has no backups`, 'Name its primary.');
  else if (bucket === undefined || hasHiddenPart(bucket))
    refuse(
      `git does not hold the name of the backups bucket of ${id}`,
      'State objectStorage.buckets.backups there.',
    );
  if (facts.cluster === source.facts.cluster && facts.namespace === source.facts.namespace)
    refuse(`${id} is in the same namespace, and a restore writes Secrets there`, 'Give the standby its own.');
  const shared = mayShare(facts, source.facts);
  if (shared.length > 0)
    refuse(
      `a restore would overwrite what it may share with ${id}: ${shared.join(', ')}`,
      'Give this instance values of its own, such as postgres.host, redis.host and objectStorage.bucketPrefix.',
    );

  const [own, theirs] = [{ instance, facts }, source].map(({ instance: { spec }, facts: { endpoint } }) =>
    spec.objectStorage?.custom
      ? {}
      : { title: backendOf('objectStorage', spec).title, endpoint: endpoint ?? DEFAULT_ENDPOINT },
  );
  for (const key of ['title', 'endpoint'] as const) {
    const [here, there] = [own?.[key], theirs?.[key]];
    if (!here || !there || here === there || hasHiddenPart(here) || hasHiddenPart(there)) continue;
    refuse(
      `the backups of ${id} are at ${there}, and this instance's toolbox reaches only ${here}`,
      "Use the same object storage, or remove this and copy the archives into this instance's backups bucket.",
    );
    break;
  }

  const [runs, made] = [facts, source.facts].map((each) => `${gitlabName(each)} ${each.edition}`);
  if (compareGitlabs(facts, source.facts) || facts.edition !== source.facts.edition)
    report(
      'warning',
      BACKUPS_FROM,
      `${id} is on ${made ?? ''}, and ${runs ?? ''} cannot restore what that backs up`,
      'Keep both on the same version and edition.',
    );
  const lacked = lackedStorages(facts, source.facts);
  if (lacked.length > 0)
    report(
      'warning',
      BACKUPS_FROM,
      `${id} has Gitaly storages that this instance lacks: ${lacked.join(', ')}`,
      'Give both the same storages, or the repositories there cannot be restored.',
    );
  const [ownTags, theirTags] = [facts, source.facts].map(placeOfTags);
  if (ownTags && theirTags && ownTags !== theirTags)
    report(
      'warning',
      BACKUPS_FROM,
      `the registry of ${id} keeps its tags in ${theirTags}, and this instance's would look for them in ${ownTags}`,
      `Give both a ${REGISTRY.database.path} or neither, or no restored image can be pulled.`,
    );
}
