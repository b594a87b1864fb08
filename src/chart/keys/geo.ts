import { isHidden } from '../../model/hidden';
import { implied, keysAt, listed, plain, secretReference, toggle } from '../key';
import type { Reader } from '../reader';

export const GEO = keysAt('global.geo', {
  enabled: toggle(false),
  role: listed('primary'),
  nodeName: plain,
  /** A secondary's tracking database. */
  psql: {
    host: plain,
    port: implied(5432),
    database: implied('gitlabhq_geo_production'),
    username: implied('gitlab_geo'),
    password: secretReference('postgresql-password'),
  },
});

/** As the chart decides it: any role but `secondary`, in whichever case of letters, is a primary. */
export function geoRole(release: Reader): string | undefined {
  const [enabled, role] = [release.text(GEO.enabled), release.text(GEO.role)];
  if (isHidden(enabled)) return enabled;
  if (!release.isOn(GEO.enabled)) return undefined;
  if (isHidden(role)) return role;
  return role?.toLowerCase() === 'secondary' ? 'secondary' : 'primary';
}
