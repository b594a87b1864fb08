import { RAILS_KEYS } from '../../../chart/components/shared-secrets';
import { CRON } from '../../../chart/components/toolbox';
import { GLOBAL_MINIO } from '../../../chart/keys/bundled';
import { EDITION } from '../../../chart/keys/gitlab';
import { HOSTS } from '../../../chart/keys/routing';
import type { ReleaseFacts } from '../../../model/facts';
import { isSecondary } from '../../../model/geo';
import { changed, chartValue, type Observation, token } from '../finding';
import { gitalyRules } from './gitaly';
import { volumeRules } from './volumes';

const DOMAINS = ['gitlab', 'registry', 'kas', 'pages', 'ssh'] as const;

const REINSTALLED = {
  harm: 'the release is installed anew, with empty Gitaly volumes and new keys',
  fields: ['helm.releaseName'],
};

/** The rules that need nothing but a Helm release, and that are not about its servers or buckets. */
export function releaseRules(before: ReleaseFacts, after: ReleaseFacts): Observation[] {
  const name = {
    ...REINSTALLED,
    rule: 'release-name',
    what: 'the release name',
    fix: `Set "helm.releaseName: ${before.releaseName}".`,
  };
  const namespace = {
    ...REINSTALLED,
    rule: 'release-namespace',
    what: "the release's namespace",
    fix: `Keep it in ${before.releaseNamespace}.`,
    fields: ['patches'],
  };
  const record = {
    rule: 'release-record',
    what: "the namespace of Helm's record of the release",
    harm: 'Helm would find no release to upgrade, and skip the upgrade check',
    fix: `Copy the Secrets labelled owner=helm,name=${before.releaseName} there first, or keep the HelmRelease's storageNamespace with a patch.`,
    fields: ['patches'],
  };
  const recordOf = ({ storageNamespace, releaseNamespace }: ReleaseFacts) =>
    storageNamespace ?? releaseNamespace;
  const railsSecret = {
    rule: 'rails-secret',
    what: 'the Rails Secret',
    harm: "new keys would leave the database's encrypted columns unreadable",
    fix: `Keep global.railsSecrets.secret at ${before.railsSecret}, or copy that Secret to the new name first.`,
    fields: [RAILS_KEYS.renamedBy.field, 'helm.releaseName'],
  };
  const edition = {
    rule: 'edition',
    what: 'the edition',
    harm: 'data that only Enterprise Edition knows would be out of reach',
    fix: 'Keep "edition: ee", which runs without a licence too.',
    fields: [EDITION.field, 'edition'],
  };
  const backups = {
    rule: 'backups',
    what: 'the scheduled backup',
    harm: 'no new backups are taken',
    fix: 'Make sure that something else backs this instance up.',
    fields: [CRON.enabled.field, 'backup.enabled', 'backup.schedule'],
  };
  const followsRelease = ({ railsSecret: secret, releaseName }: ReleaseFacts) =>
    secret === `${releaseName}-rails-secret`;
  return [
    ...changed(name, before.releaseName, after.releaseName),
    ...changed(namespace, before.releaseNamespace, after.releaseNamespace),
    ...(before.storageNamespace === after.storageNamespace
      ? []
      : changed(record, recordOf(before), recordOf(after))),
    ...(followsRelease(before) && followsRelease(after)
      ? []
      : changed(railsSecret, before.railsSecret, after.railsSecret)),
    ...(before.edition === 'ce' || after.edition === 'ee'
      ? []
      : changed(edition, before.edition, after.edition)),
    ...gitalyRules(before, after),
    ...bundledRules(before, after),
    ...bundledVolumeRules(before, after),
    ...DOMAINS.flatMap((component) => domainRules(component, before, after)),
    ...(before.backups && !after.backups && !isSecondary(after)
      ? changed(backups, 'on', 'off', 'warning')
      : []),
  ];
}

function bundledRules({ bundled = [] }: ReleaseFacts, after: ReleaseFacts): Observation[] {
  const dropped = bundled.filter((service) => !after.bundled?.includes(service));
  const others = dropped.filter((service) => service !== 'minio');
  const minio: Observation = {
    severity: 'blocking',
    rule: 'minio-removed',
    message: "the chart's own MinIO is uninstalled, and the files that GitLab stored there go with it",
    fix: 'Copy its buckets to the new object storage first.',
    fields: [GLOBAL_MINIO.enabled.field, 'objectStorage'],
  };
  const services: Observation = {
    severity: 'warning',
    rule: 'bundled-removed',
    change: token(others.join('+')),
    message: `the chart no longer installs its own ${others.join(', ')}`,
    fix: 'Have the cluster provide what GitLab still needs, or turn them back on in helm.values or with their field.',
    fields: ['helm.values'],
  };
  return [...(dropped.includes('minio') ? [minio] : []), ...(others.length > 0 ? [services] : [])];
}

const bundledVolumeRules = (before: ReleaseFacts, after: ReleaseFacts): Observation[] =>
  Object.entries(before.bundledVolumes ?? {}).flatMap(([service, old]) => {
    const next = after.bundledVolumes?.[service];
    if (!next) return [];
    const [rule, what, fields] = [
      `bundled-${service}`,
      `the volume of the chart's ${service}`,
      [chartValue(service)],
    ];
    if (old.size !== undefined && next.size !== undefined)
      return volumeRules({ rule, what, fields: { size: fields, class: fields } }, old, next);
    const persistence = { harm: 'it starts empty', fix: 'Leave persistence as it is.' };
    return changed({ ...persistence, rule: `${rule}-volume`, what, fields }, old.size, next.size, 'blocking');
  });

function domainRules(
  component: (typeof DOMAINS)[number],
  before: ReleaseFacts,
  after: ReleaseFacts,
): Observation[] {
  const watched = {
    rule: `domain-${component}`,
    what: `the ${component} domain`,
    harm: 'whatever uses the old name stops working',
    fix: 'Have DNS and certificates ready, and update remotes, runners, webhooks and sign-in callbacks.',
    fields: [`${HOSTS.field}.${component}`, `domains.${component}`],
  };
  const from = before.domains[component];
  return from === undefined ? [] : changed(watched, from, after.domains[component], 'warning');
}

export const valuesFileRules = (from: string | undefined, to: string | undefined): Observation[] =>
  changed(
    {
      rule: 'values-files',
      what: 'what the values files set',
      harm: 'a database, bucket or volume may change unnoticed',
      fix: '',
      fields: ['helm.valuesFrom'],
    },
    from,
    to,
    'unguarded',
  );
