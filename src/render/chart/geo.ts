import { POSTGRES_PORT } from '../../backends/common/postgres-values';
import { RAILS_KEYS } from '../../chart/components/shared-secrets';
import { CRON } from '../../chart/components/toolbox';
import { GEO } from '../../chart/keys/geo';
import type { FinalValues } from '../../model/chart-values';
import type { Severity } from '../../model/diagnostics';
import type { Draft } from '../../model/draft';
import type { Facts } from '../../model/facts';
import { isSecondary } from '../../model/geo';
import { fieldBehind } from './origin';

const TRACKING = 'geo.trackingDatabase';

export function geo(draft: Draft): void {
  const { instance, values } = draft;
  const { geo: fields } = instance.spec;
  if (fields?.role) values.set(GEO, { enabled: true, role: fields.role }, 'geo.role');
  values.copy(GEO.nodeName, 'geo.nodeName');
  if (fields?.trackingDatabase) {
    const { port = POSTGRES_PORT, passwordKey = 'password' } = fields.trackingDatabase;
    for (const key of ['host', 'database', 'username'] as const)
      values.copy(GEO.psql[key], `${TRACKING}.${key}`);
    values.set(GEO.psql.port, port, `${TRACKING}.port`);
    values.copy(GEO.psql.password.secret, `${TRACKING}.credentialsSecret`);
    values.set(GEO.psql.password.key, passwordKey, `${TRACKING}.passwordKey`);
    draft.needUserSecret(`${TRACKING}.credentialsSecret`, [passwordKey], "Geo's tracking database");
  }
}

/** What Geo needs of one instance. Where chart values set it up, it may well be running, so those only warn. */
export function checkGeo({ instance, report }: Draft, final: FinalValues, facts: Facts): void {
  const { spec, tiers } = instance;
  const role = spec.geo?.role;
  if (role !== undefined && facts.geo?.role !== role) {
    const field = fieldBehind(final, GEO.enabled, GEO.role);
    report('error', field, `the release is not the ${role} that geo.role asks for`, 'Keep one of the two.');
    return;
  }
  if (!facts.geo) return;
  const severity: Severity = role === undefined ? 'warning' : 'error';
  const here = fieldBehind(final, GEO.role, GEO.enabled);
  if (facts.edition === 'ce')
    report(severity, here, 'Geo is only in the Enterprise Edition', 'Set edition to ee.');
  if (!isSecondary(facts) || facts.retired) return;

  if (role !== undefined && !facts.geo.tracking?.host && !facts.valuesFiles)
    report('error', TRACKING, 'is required on a secondary', 'State its host and credentialsSecret.');
  if (facts.modes.postgres === 'managed')
    report(
      // A patch may have made it a standby.
      tiers.rank('patches') > 0 ? 'warning' : severity,
      'postgres.managed',
      "makes a new database, while a Geo secondary needs a streaming replica of its primary's",
      'Set it to false, and name the replica in postgres.host and postgres.credentialsSecret.',
    );
  const isBrought = facts.railsSecret !== `${facts.releaseName}-${RAILS_KEYS.suffix}`;
  if (!isBrought && !spec.secrets.railsSecret && !spec.secrets.local?.includes(facts.railsSecret))
    report(
      severity,
      here,
      "the chart would generate Rails keys of its own, which cannot read the primary's database",
      `Name the Secret with the primary's keys in secrets.railsSecret. If you copy them into ${facts.railsSecret} yourself, list that in secrets.local.`,
    );
  if (facts.backups)
    report(
      'warning',
      fieldBehind(final, CRON.enabled),
      'schedules backups, which GitLab cannot take on a Geo secondary',
      'Set backup.enabled to false, and back up the primary.',
    );
}
