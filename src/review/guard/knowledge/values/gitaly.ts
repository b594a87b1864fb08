import { gitalyLayout } from '../../../../chart/components/gitaly';
import { blocks, comes, type Entry, harmless, notJudged, ruled, type Test } from '../../accounting/entries';
import { unknownIn } from '../concerns';

const PERSISTENCE = '{gitlab.gitaly,global.praefect.virtualStorages.*}.persistence';

const HIDDEN = {
  rule: 'gitaly-mount',
  harm: 'Gitaly would look for its repositories in another folder, and find none',
  fix: 'Keep it, or stop Gitaly and move the repositories on the volume first.',
};

const CLAIM = {
  rule: 'gitaly-claim',
  harm: "a StatefulSet's claim template cannot change, so the upgrade would be refused",
  fix: 'Keep it. For another kind of volume, restore a backup into a new instance.',
};

/** The settings of the pods and the server that leave the repositories where they are. */
const RUNNING = `{image,init,cgroups,service,serviceAccount,statefulset,securityContext,containerSecurityContext,
  shareProcessNamespace,extraEnv,extraEnvFrom,networkpolicy,
  git,gpgSigning,shell,workhorse,prometheus,dailyMaintenance,bundleUri,failover}`;

const leavesTheVolumeAlone: Test = ({ before, after }) =>
  !/repo-data|\/home\/git/.test(JSON.stringify([before, after]));

/** As when a port is stated that was the default. */
const keepsThePort: Test = ({ path, releases }) => {
  const [from, to] = releases.map(
    (release) => gitalyLayout(release).external.find(({ name }) => name === path[4])?.port,
  );
  return from !== undefined && from === to;
};

export const GITALY: readonly Entry[] = [
  ruled('{global,gitlab}.gitaly.internal.names'),
  ruled('{global.gitaly.{enabled,host,external.*.hostname},gitlab.gitaly.nameOverride}'),
  ruled(
    'global.praefect.{enabled,replaceInternalGitaly,psql.{host,dbName},virtualStorages.*.{name,gitalyReplicas}}',
  ),
  ruled(
    'global.{gitaly.external,praefect.virtualStorages}.*',
    (found) => comes(found) && !found.path.includes('default'),
  ),
  ruled(`{gitlab.gitaly.persistence.enabled,${PERSISTENCE}.{size,storageClass}}`),
  ruled('global.praefect.virtualStorages.*.persistence.enabled'),
  harmless('global.gitaly.external.*.port', keepsThePort),
  blocks(HIDDEN, `${PERSISTENCE}.subPath`),
  blocks(CLAIM, `${PERSISTENCE}.{accessMode,labels,annotations,matchLabels,matchExpressions}`),

  harmless('gitlab.gitaly.{gomemlimit,packObjectsCache,timeout,gracefulRestartTimeout,shell.concurrency}'),
  harmless('global.{gitaly.client,praefect.{ntpHost,virtualStorages.*.maxUnavailable}}'),
  notJudged(
    'gitlab.{gitaly,praefect}.extra{VolumeMounts,Volumes,Containers,InitContainers}',
    leavesTheVolumeAlone,
  ),
  notJudged(`gitlab.{gitaly,praefect}.${RUNNING}`),
  notJudged(
    'global.{gitaly,praefect}.{authToken,tls,service,hooks,dbSecret,autoMigrate,psql.{user,sslMode}}',
  ),
  notJudged('global.{gitaly.external,praefect.virtualStorages}.*.{tlsEnabled,tlsSecretName}'),
  notJudged('gitlab.*.gitaly.authToken'),
  blocks(unknownIn('gitaly', 'where the repositories are'), '{global,gitlab,gitlab.*}.{gitaly,praefect}'),
];
