import {
  GITALY_TOKENS,
  type GitalyLayout,
  gitalyLayout,
  isAllExternal,
  storageNames,
  STORAGES,
} from '../../chart/components/gitaly';
import { CRON } from '../../chart/components/toolbox';
import { Reader } from '../../chart/reader';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { fieldBehind } from './origin';

export function gitaly(draft: Draft): void {
  const { values, instance } = draft;
  const settings = instance.spec.gitaly;
  const external = settings.external?.map(({ name, host, port, tls }) => ({
    name,
    hostname: host,
    ...(port !== undefined && { port }),
    ...(tls !== undefined && { tlsEnabled: tls }),
  }));
  values.set(STORAGES.external, external, 'gitaly.external');
  if (isAllExternal(instance.spec)) values.set(STORAGES.enabled, false, 'gitaly.external');

  for (const { field, reference, generated } of GITALY_TOKENS) {
    values.copy(reference.secret, `gitaly.${field}Secret`);
    values.copy(reference.key, `gitaly.${field}Key`);
    const key = settings[`${field}Key`];
    draft.needUserSecret(
      `gitaly.${field}Secret`,
      key === undefined ? generated.keys : [key],
      generated.usedBy,
    );
  }
}

export function checkGitaly(draft: Draft, final: FinalValues): void {
  const release = Reader.of(draft, final);
  const layout = gitalyLayout(release);
  const { shards, external } = draft.instance.spec.gitaly;
  if (shards ?? external) checkNames(draft, final, layout);
  if (layout.external.length > 0) checkExternal(draft, final, release);
}

/** The chart refuses such names too, but only in the cluster. */
function checkNames({ report, instance }: Draft, final: FinalValues, layout: GitalyLayout): void {
  const names = storageNames(layout);
  const field = fieldBehind(final, STORAGES.internal.names, STORAGES.external);
  for (const name of new Set(names.filter((each, index) => names.indexOf(each) < index)))
    report('error', field, `gives two storages the name ${name}`, 'Give each its own name.');
  if (!names.includes('default')) {
    const fix = 'List default first in gitaly.shards, or give an external storage the name default.';
    report('error', field, 'leaves no storage named default, which GitLab needs', fix);
  }
  if (layout.shards.length === 0 && instance.tiers.origin('gitaly.shards')?.kind === 'instance') {
    const message = 'has no effect, because helm.values leaves the cluster without a plain Gitaly';
    report('warning', 'gitaly.shards', message, 'Keep one of the two.');
  }
}

/** From `helm.values` these checks only warn, because such a release may well be running. */
function checkExternal(
  { report, instance: { spec, tiers } }: Draft,
  final: FinalValues,
  release: Reader,
): void {
  const severity = spec.gitaly.external?.length ? 'error' : 'warning';
  const field = fieldBehind(final, STORAGES.external, STORAGES.host);

  for (const token of GITALY_TOKENS.filter(
    ({ reference }) => release.stated(reference.secret) === undefined,
  )) {
    const message = `leaves the token of ${token.generated.usedBy} to the chart, which generates one that your servers do not know`;
    report(
      severity,
      field,
      message,
      `Put their token in a Secret, and name it in gitaly.${token.field}Secret.`,
    );
  }

  const isSized = ['backup.storage.size', CRON.persistence.size.field].some((each) => tiers.rank(each) > 0);
  if (spec.backup.enabled && !isSized) {
    const message = `keeps repositories outside the cluster, so the ${spec.backup.storage.size} in which a backup is assembled is only a guess`;
    const fix =
      'Set backup.storage.size to twice the size of the repositories and the database, and three times that of the buckets.';
    report('warning', field, message, fix);
  }
}
