import { type Cluster, isOpenShift } from '../../model/clusters';
import type { Operator } from '../../model/operator';

const CHARTS = 'https://cloudnative-pg.github.io/charts';

const [VERSION, PLUGIN_VERSION] = ['1.30.0', '0.13.0'];

/** Both charts fix a user and a group, which OpenShift's `restricted-v2` refuses. */
const values = (cluster: Cluster) =>
  isOpenShift(cluster) ? { containerSecurityContext: { runAsUser: null, runAsGroup: null } } : {};

/** The operator's own archiving goes in 1.31. It finds this plugin only in its own namespace. */
const BARMAN_CLOUD: Operator = {
  name: 'barman-cloud',
  title: "CloudNativePG's Barman Cloud plugin",
  group: 'barmancloud.cnpg.io',
  version: PLUGIN_VERSION,
  chartVersion: '0.7.0',
  repository: CHARTS,
  chart: 'plugin-barman-cloud',
  values,
  usualNamespace: 'cnpg-system',
  image: () => `ghcr.io/cloudnative-pg/plugin-barman-cloud:v${PLUGIN_VERSION}`,
  sidecar: `ghcr.io/cloudnative-pg/plugin-barman-cloud-sidecar:v${PLUGIN_VERSION}`,
  closedValues({ repository, tag, pullSecrets }) {
    // The chart joins `registry` and `repository`.
    const image = repository && { registry: repository.replace(/\/cloudnative-pg\/[^/]+$/, ''), tag };
    return { image, sidecarImage: image, imagePullSecrets: pullSecrets };
  },
  needsCertManager: true,
};

export const OPERATOR: Operator = {
  name: 'cloudnative-pg',
  title: 'CloudNativePG',
  group: 'postgresql.cnpg.io',
  version: VERSION,
  chartVersion: '0.29.0',
  repository: CHARTS,
  chart: 'cloudnative-pg',
  values,
  usualNamespace: 'cnpg-system',
  // A chart's version, which begins with 0, does not tell its image's. So a mirror gets the pinned one.
  image: (version) => `ghcr.io/cloudnative-pg/cloudnative-pg:${version.startsWith('0.') ? VERSION : version}`,
  closedValues: ({ repository, tag, pullSecrets }) => ({
    image: repository && { repository, tag },
    imagePullSecrets: pullSecrets,
  }),
  olm: { package: 'cloudnative-pg', certified: 'cloudnative-pg', channel: 'stable-v1' },
  plugins: [BARMAN_CLOUD],
};

export const IMAGES = {
  /** From the project's own catalog. A major upgrade needs both on one release of Debian. */
  postgres: new Map([
    [16, 'ghcr.io/cloudnative-pg/postgresql:16.15-202608170814-standard-trixie'],
    [17, 'ghcr.io/cloudnative-pg/postgresql:17.11-202608170816-standard-trixie'],
  ]),
  pgBouncer: 'ghcr.io/cloudnative-pg/pgbouncer:1.25.1',
};

/** On all that it makes for a Cluster, with that one's name. */
export const CLUSTER_LABEL = 'cnpg.io/cluster';

/** The labels of a Cluster's PostgreSQL pods, which leave out its pooler and its Jobs. */
export const serversOf = (name: string) => ({ [CLUSTER_LABEL]: name, 'cnpg.io/podRole': 'instance' });
