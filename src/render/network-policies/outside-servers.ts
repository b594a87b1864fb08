// The servers that only the chart's values tell of.
import { POSTGRES_PORT } from '../../backends/common/postgres-values';
import { gitalyLayout } from '../../chart/components/gitaly';
import { registryDatabaseIn } from '../../chart/components/registry';
import { GEO } from '../../chart/keys/geo';
import { LDAP_SERVERS } from '../../chart/keys/gitlab';
import { INCOMING_EMAIL, SERVICE_DESK_EMAIL, SMTP } from '../../chart/keys/mail';
import { Reader } from '../../chart/reader';
import type { Destination } from '../../model/flows';
import { isHidden } from '../../model/hidden';
import { textAt } from '../../model/json';

/** A host that the cluster fills in may be any, and a port is then taken to be one of the `usual`. */
const serverAt = (host: string | undefined, port: string | undefined, ...usual: number[]): Destination => ({
  host: !host || isHidden(host) ? undefined : host,
  ports: port === undefined || isHidden(port) ? usual : [Number(port)],
});

export const externalGitaly = (release: Reader): Destination[] =>
  gitalyLayout(release).external.map(({ host, port }) => serverAt(host, port));

export const directories = (release: Reader): Destination[] =>
  Object.values(release.map(LDAP_SERVERS)).map((server) =>
    serverAt(textAt(server, 'host'), textAt(server, 'port'), 389),
  );

export const mailboxes = (release: Reader): Destination[] =>
  [INCOMING_EMAIL, SERVICE_DESK_EMAIL]
    .filter(({ enabled }) => release.isOn(enabled))
    .map(({ inboxMethod, host, port }) =>
      release.text(inboxMethod) === 'microsoft_graph'
        ? { host: undefined, ports: [443] }
        : { ...serverAt(release.text(host), undefined), ports: [release.number(port)] },
    );

/** Where a Secret holds the port, it is one of those that mail is sent to. */
export const mailServers = (release: Reader): Destination[] =>
  release.isOn(SMTP.enabled)
    ? [serverAt(release.text(SMTP.address), release.statedText(SMTP.port), 25, 465, 587)]
    : [];

export function trackingServer(release: Reader): Destination[] {
  const host = release.text(GEO.psql.host);
  return host === undefined ? [] : [serverAt(host, release.text(GEO.psql.port), POSTGRES_PORT)];
}

/** On GitLab's own server, the registry is one of that server's clients. */
export function registryServer(release: Reader): Destination[] {
  const database = registryDatabaseIn(release);
  return !database || database.isOnMainServer ? [] : [serverAt(database.host, database.port, POSTGRES_PORT)];
}
