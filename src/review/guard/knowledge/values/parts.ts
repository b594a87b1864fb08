import { DATA_SERVICE_SWITCHES } from '../../../../chart/bundled';
import { CERT_MANAGER, INSTALL_CERT_MANAGER, MINIO } from '../../../../chart/keys/bundled';
import { GATEWAY_API } from '../../../../chart/keys/routing';
import { isHidden } from '../../../../model/hidden';
import { blocks, type Entry, harmless, notJudged, ruled, type Test, warns } from '../../accounting/entries';
import { unknownIn } from '../concerns';
import { usualHostKeys } from '../secrets';
import { isOff } from './defaults';

const staysOff =
  (path: string): Test =>
  ({ old, next }) =>
    isOff(old, path) && isOff(next, path);

/** A part that starts has no data yet, and one that stops has a finding for that. */
const isOffOnASide =
  (path: string): Test =>
  ({ old, next, path: own }) =>
    own.slice(1).join('.') !== path && (isOff(old, path) || isOff(next, path));

/** It goes by the facts, since whether an unstated switch is on depends on the chart. */
const isNotBundled =
  (service: string): Test =>
  ({ facts, path }) =>
    !/^values\.(global\.minio\.enabled|\w+\.install)$/.test(path.join('.')) &&
    facts.every(({ bundled, bundledVolumes }) => !bundled?.includes(service) && !bundledVolumes?.[service]);

const OF_SOME_CHARTS = [
  ...DATA_SERVICE_SWITCHES,
  CERT_MANAGER.install,
  INSTALL_CERT_MANAGER,
  GATEWAY_API.enabled,
  GATEWAY_API.installEnvoy,
  GATEWAY_API.configureCertmanager,
  MINIO.gatewayRoute.enabled,
];

/** We turn off what a chart bundles, and each generation bundles other things. */
const followsTheChart: Test = ({ before, after, facts }) =>
  !before && !after && facts[0].chart !== facts[1].chart;

/** The settings of what does not run have no effect. */
export const IDLE_PARTS: readonly Entry[] = [
  // No rule can read a switch that comes from the cluster.
  notJudged(
    '{{global.minio,registry.database,**.backups.cron,**.persistence}.enabled,{postgresql,redis}.install}',
    ({ before, after }) => [before, after].some(isHidden),
  ),
  harmless(`{${OF_SOME_CHARTS.map(({ path }) => path).join(',')}}`, followsTheChart),
  // The chart mounts Praefect's certificate whether it runs or not.
  notJudged('global.praefect.tls.enabled'),
  harmless('{global,gitlab}.praefect', staysOff('global.praefect.enabled')),
  harmless('{global.geo,gitlab.geo-logcursor}', staysOff('global.geo.enabled')),
  harmless('{global.minio,minio,gitlab.*.minio,registry.minio}', isNotBundled('minio')),
  harmless('postgresql', isNotBundled('postgresql')),
  harmless('redis', isNotBundled('redis')),
  harmless('global.openbao', staysOff('global.openbao.enabled')),
  harmless('{,global.}registry.database', staysOff('registry.database.enabled')),
  harmless('gitlab.toolbox.persistence', staysOff('gitlab.toolbox.persistence.enabled')),
  harmless('nginx-ingress', staysOff('nginx-ingress.enabled')),
  ...['prometheus', 'gitlab-runner', 'gitlab-zoekt', 'openbao'].map((subchart) =>
    harmless(subchart, staysOff(`${subchart}.install`)),
  ),
  harmless('gitlab.toolbox.backups.cron', isOffOnASide('gitlab.toolbox.backups.cron.enabled')),
  harmless('{registry,global.registry}', isOffOnASide('registry.enabled')),
  harmless('{global.pages,gitlab.gitlab-pages}', isOffOnASide('global.pages.enabled')),
  harmless('{global.kas,gitlab.kas}', isOffOnASide('global.kas.enabled')),
];

const SELECTORS = {
  rule: 'selectors',
  harm: "this changes the selector of Gitaly's StatefulSet and of every Deployment, which Kubernetes refuses",
  fix: 'Keep it as it is.',
};

const HOST_KEYS = {
  rule: 'host-keys',
  harm: 'with other SSH host keys every client refuses the server',
  fix: 'Make sure that the new Secret holds the keys that are in use.',
  fields: ['secrets.hostKeysSecret'],
};

/** The keys, and the volumes of anything else. */
export const OTHER_DATA: readonly Entry[] = [
  ruled('global.railsSecrets.secret'),
  blocks(unknownIn('keys', 'the keys that open the database'), '{global.railsSecrets,shared-secrets.env}'),
  ruled('global.kubectl.image.repository', ({ facts: [, after] }) => after.keysImage !== undefined),
  harmless('global.shell.hostKeys.secret', ({ before, after, facts }) =>
    [before, after].every((name) => name === undefined || name === usualHostKeys(facts)),
  ),
  warns(HOST_KEYS, 'global.shell.hostKeys'),
  blocks(SELECTORS, 'global.application.create'),
  notJudged('gitlab.toolbox.persistence', isOffOnASide('gitlab.toolbox.persistence.enabled')),
  notJudged('gitlab.toolbox.persistence.{enabled,size}'),
  notJudged('{openbao.install,global.openbao.enabled}', ({ after }) => after === true),
  blocks(
    unknownIn('volume', 'the secrets that OpenBao keeps'),
    '{openbao.{install,config},global.openbao.{enabled,psql}}',
  ),
  blocks(
    unknownIn('volume', 'a volume'),
    '**.{persistence,persistentVolume,volumeClaimTemplates,indexStorage}',
  ),
];
