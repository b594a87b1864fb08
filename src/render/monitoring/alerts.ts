import { PrometheusRule } from '../../../imports/monitoring.coreos.com';
import { componentsOn } from '../../chart/components';
import { exporter } from '../../chart/components/exporter';
import { webservice, webserviceDeployments } from '../../chart/components/webservice';
import { Reader } from '../../chart/reader';
import type { Alert } from '../../model/alert';
import type { Draft } from '../../model/draft';
import { type Manifest, manifestOf } from '../../model/resource';
import { backendAlerts, backendClaims } from './backends';
import { backupAlerts } from './backup-alerts';

/** Every series is selected by whole names, because instances can share a namespace and a prefix. */
export function alertRules(draft: Draft): Manifest {
  const { name, namespace } = draft.instance;
  // The alerts must watch what will run, so they follow `helm.values` too.
  const final = draft.values.finish();
  const release = Reader.of(draft, final);
  const alerts = [
    ...siteAlerts(draft, release),
    ...backendAlerts(draft),
    ...backupAlerts(draft, final),
    volumeAlert(draft, release),
    sidekiqAlert(draft, release),
  ];
  const rules = alerts.map(({ severity, summary, ...rule }) => ({
    ...rule,
    labels: { severity, namespace, gitlab_instance: name },
    annotations: { summary: `GitLab ${namespace}/${name} ${summary}.` },
  }));
  return manifestOf(PrometheusRule, {
    metadata: draft.metadata(name),
    spec: { groups: [{ name: `gitlab.${namespace}.${name}`, rules }] },
  });
}

/** On a quiet site the health checks would outnumber the real requests. */
const NOT_PROBES = 'route!~".*(health|readiness|liveness).*"';

const quoted = JSON.stringify;
const literally = (text: string): string => text.replace(/[^-\w]/g, '\\$&');

function siteAlerts({ instance: { namespace } }: Draft, release: Reader): Alert[] {
  // Each Deployment has a Service of the same name.
  const names = webserviceDeployments(release).map((suffix) =>
    `${release.name}-${webservice.app(release)}-${suffix}`.slice(0, 63).replace(/-$/, ''),
  );
  const available = (name: string) =>
    `kube_deployment_status_replicas_available{namespace="${namespace}", deployment=${quoted(name)}}`;
  const services = `namespace="${namespace}", service=~${quoted(names.map(literally).join('|'))}, ${NOT_PROBES}`;
  const requests = (labels: string) => `sum(rate(gitlab_workhorse_http_requests_total{${labels}}[5m]))`;
  return [
    {
      alert: 'GitLabDown',
      expr: names.map((name) => `absent(${available(name)} > 0)`).join('\nor '),
      for: '5m',
      severity: 'critical',
      summary: 'has no webservice pod that is ready',
    },
    // Pods stay ready while a database is away.
    {
      alert: 'GitLabFailingRequests',
      expr: `${requests(`${services}, code=~"5.."`)}\n/ ${requests(services)}\n> 0.5`,
      for: '10m',
      severity: 'critical',
      summary: 'answers most requests with a server error',
    },
  ];
}

function volumeAlert(draft: Draft, release: Reader): Alert {
  const { namespace } = draft.instance;
  const ofChart = componentsOn(release).flatMap(({ volumes }) =>
    volumes.flatMap((each) => each.claims(release)),
  );
  const claims = [...ofChart.map((claim) => `${literally(claim)}-[0-9]+`), ...backendClaims(draft)];
  const labels = `namespace="${namespace}", persistentvolumeclaim=~${quoted(claims.join('|'))}`;
  return {
    alert: 'GitLabVolumeNearlyFull',
    expr: [
      'min by (persistentvolumeclaim) (',
      `  kubelet_volume_stats_available_bytes{${labels}}`,
      `  / kubelet_volume_stats_capacity_bytes{namespace="${namespace}"}`,
      ') < 0.1',
    ].join('\n'),
    for: '15m',
    severity: 'critical',
    summary: 'has {{ $value | humanizePercentage }} left of the volume {{ $labels.persistentvolumeclaim }}',
  };
}

/** The wait tells a backlog from a burst, whatever the size of the instance. */
const sidekiqAlert = ({ instance: { namespace } }: Draft, release: Reader): Alert => ({
  alert: 'GitLabSidekiqBacklog',
  expr: `max by (name) (sidekiq_queue_latency_seconds{namespace="${namespace}", service="${release.name}-${exporter.app(release)}"}) > 600`,
  for: '15m',
  severity: 'warning',
  summary: 'has a job that has waited {{ $value | humanizeDuration }} in the queue {{ $labels.name }}',
});
