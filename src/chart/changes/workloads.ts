import { coerce, compare } from 'semver';
import {
  blocks,
  type Case,
  type Entry,
  harmless,
  isAddedOrRemoved,
  notJudged,
  type Test,
  under,
  warns,
} from '../entries';
import { turnsOff, turnsOn } from '../outcome';

/** The keys that stand for pods of GitLab's own. */
const PODS = `{global,gitlab.*,registry,shared-secrets,upgradeCheck,minio,gitlab.toolbox.{backups,databaseReindex}.cron,
  gitlab.webservice.{workhorse,deployments.*},gitlab.sidekiq.pods.*}`;

const COMPONENT_OFF = {
  rule: 'component-off',
  when: 'A component is turned off or scaled to zero',
  harm: 'its pods are deleted, so GitLab loses that feature',
  fix: 'Leave it on, unless it runs elsewhere or is meant to be down.',
};

const OLDER_IMAGE = {
  rule: 'image-downgrade',
  when: 'An image tag is older than the GitLab that runs',
  harm: 'that is an older GitLab than the one that has written the data',
  fix: 'Take the tag out, so that the image follows the version.',
};

const OTHER_IMAGE = {
  rule: 'image-tag',
  when: "An image gets a tag that does not follow the instance's version",
  harm: "the image no longer follows the instance's version, and may fall out of step with the rest",
  fix: 'Take the tag out before the next upgrade.',
};

/** The images that are tagged with GitLab's version. The migrations' is a fact. */
const GITLAB_TAGS =
  'gitlab.{{webservice,sidekiq,toolbox,gitaly,praefect,kas,gitlab-pages,geo-logcursor}.image,webservice.workhorse}.tag';

/** Below zero where the new tag is older than the GitLab on one side; nothing where either cannot be placed. */
function tagAgainst({ after, facts }: Case, side: 0 | 1): number | undefined {
  const tag = coerce(/^v?\d+\.\d+\.\d+/.exec(String(after))?.[0]);
  const gitlab = coerce(facts[side].railsVersion ?? facts[side].gitlab);
  return tag && gitlab ? compare(tag, gitlab) : undefined;
}

/** The label or annotation tells Helm or the sync tool how to apply, replace or delete the object. */
const isAnOrder: Test = ({ path }) => /(helm\.sh|fluxcd\.io|argoproj\.io)\//.test(String(path.at(-1)));

const isNone: Test = ({ after }) => after === 0 || after === '0';

/** How the components run: their size, place and number. It holds for those with data too. */
export const WORKLOAD_CHANGES: readonly Entry[] = [
  blocks(OLDER_IMAGE, GITLAB_TAGS, (found) => (tagAgainst(found, 0) ?? 0) < 0),
  harmless(GITLAB_TAGS, (found) => tagAgainst(found, 1) === 0),
  warns(OTHER_IMAGE, GITLAB_TAGS, ({ after }) => after !== undefined),
  // These images have versions of their own.
  warns(
    OTHER_IMAGE,
    '{registry,gitlab.{gitlab-shell,gitlab-exporter,mailroom}}.image.tag',
    ({ after }) => after !== undefined,
  ),

  warns(
    COMPONENT_OFF,
    '{registry,global.kas,gitlab.{webservice,sidekiq,gitlab-shell,toolbox,gitlab-exporter,mailroom}}.enabled',
    turnsOff,
  ),
  harmless(
    '{registry,global.{kas,pages},gitlab.{webservice,sidekiq,gitlab-shell,toolbox,migrations,gitlab-exporter}}.enabled',
    turnsOn,
  ),
  warns(COMPONENT_OFF, 'gitlab.{gitlab-pages,kas}.enabled', turnsOff),
  // Pages has a Service for its metrics.
  notJudged('gitlab.gitlab-pages.metrics.enabled', turnsOff),
  notJudged('**.hpa.apiVersion'),
  // The first item of these lists takes the place of the chart's own Deployment.
  notJudged('gitlab.{webservice.deployments,sidekiq.pods}.*', isAddedOrRemoved),

  notJudged(
    '**.{annotations,*Labels,labels}',
    (found) => isAnOrder(found) && !found.path.includes('persistence'),
  ),

  ...under(PODS, [
    warns(COMPONENT_OFF, '{,hpa.}{replicas,minReplicas,maxReplicas}', isNone),
    warns(COMPONENT_OFF, 'keda.{min,max}ReplicaCount', isNone),
    notJudged('{podLabels,pod.labels,common.labels}.{app,release,storage,queue-pod-name}'),
    // Whether the cluster takes these settings depends on the chart's other values.
    notJudged('{hpa.*.targetType,{metrics,monitoring.exporter}.port}'),
    notJudged('{,deployment.,statefulset.}{liveness,startup}Probe.successThreshold'),
    harmless('{,init.}resources'),
    harmless(
      '{nodeSelector,tolerations,affinity,antiAffinity*,nodeAffinity,topologySpreadConstraints,priorityClassName}',
    ),
    harmless(
      '{annotations,podAnnotations,podLabels,serviceLabels,{pod,common,service}.labels,{deployment,service}.annotations}',
    ),
    harmless(
      '{maxUnavailable,minReplicas,maxReplicas,hpa,keda.{minReplicaCount,maxReplicaCount,pollingInterval,cooldownPeriod,behavior}}',
    ),
    harmless('{deployment.strategy.rollingUpdate,dnsConfig,shutdown.blackoutSeconds}'),
    harmless(
      '{,deployment.,statefulset.}{livenessProbe,readinessProbe,startupProbe,terminationGracePeriodSeconds}',
    ),
    harmless('{,init.}image.{pullPolicy,pullSecrets}'),
    harmless('{metrics,monitoring,logging,log,logLevel,logFormat}'),
  ]),
  harmless('gitlab.{toolbox,praefect}.replicas'),
  harmless('gitlab.migrations.{activeDeadlineSeconds,backoffLimit,ttlSecondsAfterFinished}'),
  harmless(`{nginx-ingress,certmanager,prometheus,gitlab-runner,postgresql,redis,gitlab-zoekt,openbao}
    .{,controller.,server.,primary.,master.}{resources,nodeSelector,tolerations,affinity,podAnnotations}`),
];
