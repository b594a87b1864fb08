import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import {
  GITALY_TOKENS,
  type GitalyLayout,
  gitalyLayout,
  isAllExternal,
  storageNames,
} from '../../model/gitaly-layout';
import { getIn } from '../../model/json';
import { CRON } from './backup';
import { fieldBehind } from './origin';

const [SHARDS, EXTERNAL] = ['global.gitaly.internal.names', 'global.gitaly.external'];

export function gitaly(draft: Draft): void {
  const { values, instance } = draft;
  const settings = instance.spec.gitaly;
  const external = settings.external?.map(({ name, host, port, tls }) => ({
    name,
    hostname: host,
    ...(port !== undefined && { port }),
    ...(tls !== undefined && { tlsEnabled: tls }),
  }));
  values.set(EXTERNAL, external, 'gitaly.external');
  if (isAllExternal(instance.spec)) values.set('global.gitaly.enabled', false, 'gitaly.external');

  for (const { field, value, key, usedBy } of GITALY_TOKENS) {
    values.copy(`${value}.secret`, `gitaly.${field}Secret`);
    values.copy(`${value}.key`, `gitaly.${field}Key`);
    draft.needUserSecret(`gitaly.${field}Secret`, [settings[`${field}Key`] ?? key], usedBy);
  }
}

export function checkGitaly(draft: Draft, final: FinalValues): void {
  const layout = gitalyLayout(final.values);
  const { shards, external } = draft.instance.spec.gitaly;
  if (shards ?? external) checkNames(draft, final, layout);
  if (layout.external.length > 0) checkExternal(draft, final);
}

/** The chart refuses these too, but only in the cluster. */
function checkNames({ report, instance }: Draft, final: FinalValues, layout: GitalyLayout): void {
  const names = storageNames(layout);
  const field = fieldBehind(final, SHARDS, EXTERNAL);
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

/** From `helm.values` these only warn, because such a release may well be running. */
function checkExternal({ report, instance: { spec, tiers } }: Draft, final: FinalValues): void {
  const severity = spec.gitaly.external?.length ? 'error' : 'warning';
  const field = fieldBehind(final, EXTERNAL, 'global.gitaly.host');
  const isSet = (path: string) =>
    getIn(final.values, path) !== undefined || final.valuesFrom.some(({ targetPath }) => targetPath === path);
  for (const token of GITALY_TOKENS.filter(({ value }) => !isSet(`${value}.secret`))) {
    const message = `leaves the token of ${token.usedBy} to the chart, which generates one that your servers do not know`;
    report(
      severity,
      field,
      message,
      `Put their token in a Secret, and name it in gitaly.${token.field}Secret.`,
    );
  }
  const size = `${CRON}.persistence.size`;
  const isSized = ['backup.storage.size', `helm.values.${size}`].some((each) => tiers.rank(each) > 0);
  if (spec.backup.enabled && !isSized) {
    const message = `keeps repositories outside the cluster, so the ${spec.backup.storage.size} in which a backup is assembled is only a guess`;
    const fix =
      'Set backup.storage.size to twice the size of the repositories and the database, and three times that of the buckets.';
    report('warning', field, message, fix);
  }
}
