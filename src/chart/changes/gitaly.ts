import { blocks, type Entry, harmless, notJudged, type Test } from '../entries';
import { unknownIn } from '../outcome';

export const GITALY_VOLUMES = '{gitlab.gitaly,global.praefect.virtualStorages.*}.persistence';

const HIDDEN = {
  rule: 'gitaly-mount',
  when: "Gitaly's volume is mounted with another `subPath`",
  harm: 'Gitaly would look for its repositories in another folder, and find none',
  fix: 'Keep it, or stop Gitaly and move the repositories on the volume first.',
};

const CLAIM = {
  rule: 'gitaly-claim',
  when: "Gitaly's volume claims get another access mode, label, annotation or selector",
  harm: "a StatefulSet's claim template cannot change, so the upgrade would be refused",
  fix: 'Keep it. For another kind of volume, restore a backup into a new instance.',
};

/** The settings of the pods and the server that leave the repositories where they are. */
const RUNNING = `{image,init,cgroups,service,serviceAccount,statefulset,securityContext,containerSecurityContext,
  shareProcessNamespace,extraEnv,extraEnvFrom,networkpolicy,
  git,gpgSigning,shell,workhorse,prometheus,dailyMaintenance,bundleUri,failover}`;

const leavesTheVolumeAlone: Test = ({ before, after }) =>
  !/repo-data|\/home\/git/.test(JSON.stringify([before, after]));

export const GITALY_CHANGES: readonly Entry[] = [
  blocks(HIDDEN, `${GITALY_VOLUMES}.subPath`),
  blocks(CLAIM, `${GITALY_VOLUMES}.{accessMode,labels,annotations,matchLabels,matchExpressions}`),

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
