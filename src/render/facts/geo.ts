import { GEO, geoRole } from '../../chart/keys/geo';
import { Reader } from '../../chart/reader';
import type { ReleaseFacts } from '../../model/facts';

export function geoFacts(release: Reader): ReleaseFacts['geo'] {
  const role = geoRole(release);
  if (role === undefined) return undefined;
  const tracking = {
    host: release.text(GEO.psql.host),
    port: release.text(GEO.psql.port),
    database: release.text(GEO.psql.database),
  };
  return { role, nodeName: release.text(GEO.nodeName), tracking: role === 'primary' ? undefined : tracking };
}
