import {
  PodMonitor,
  ServiceMonitor,
  type ServiceMonitorSpecSelector,
} from '../../../imports/monitoring.coreos.com';
import type { ChartMonitor, Component } from '../../chart/component';
import { componentsOn } from '../../chart/components';
import { MONITORING } from '../../chart/keys/gitlab';
import { Reader } from '../../chart/reader';
import type { Draft } from '../../model/draft';
import { type Manifest, manifestOf } from '../../model/resource';

/** The labels that the chart puts on its monitors itself. */
const CHART_LABELS = ['app', 'chart', 'release', 'heritage'];

type Scraped = ChartMonitor & { readonly app: string; readonly portName: string };

/**
 * Has the chart make its monitors where it can. Given a label of its own, such as the `release` by which
 * kube-prometheus-stack selects, it would write that key twice, which is not YAML; then we make them instead.
 */
export function gitlabMonitors(draft: Draft): Manifest[] {
  const { values, instance } = draft;
  const release = Reader.of(draft);
  const running = componentsOn(release);
  const scraped = running.flatMap((component) =>
    component.metrics.flatMap(({ monitor, portName }) =>
      monitor ? { ...monitor, portName, app: component.app(release) } : [],
    ),
  );
  const byChart = !CHART_LABELS.some((label) => instance.spec.monitoring?.labels?.[label] !== undefined);

  values.set(MONITORING.enabled, true, 'monitoring.enabled');
  for (const { switches, labels } of scraped) {
    values.set(switches.metrics, true, 'monitoring.enabled');
    if (!byChart) continue;
    values.set(switches.monitor, true, 'monitoring.enabled');
    values.copy(labels, 'monitoring.labels');
  }
  return [
    ...(byChart ? [] : inPlaceOfTheCharts(draft, scraped)),
    ...running.flatMap((component) => whereTheChartHasNone(draft, release, component)),
  ];
}

function inPlaceOfTheCharts(draft: Draft, scraped: readonly Scraped[]): Manifest[] {
  const release = draft.instance.spec.helm.releaseName;
  const metadata = draft.metadata(`${draft.instance.name}-metrics`);
  const distinct = (kind: Scraped['kind'], member: 'app' | 'portName') => [
    ...new Set(scraped.filter((each) => each.kind === kind).map((each) => each[member])),
  ];
  const selector = (kind: Scraped['kind']): ServiceMonitorSpecSelector => {
    const [app, ...others] = distinct(kind, 'app');
    return app !== undefined && others.length === 0
      ? { matchLabels: { app, release } }
      : {
          matchLabels: { release },
          matchExpressions: [{ key: 'app', operator: 'In', values: distinct(kind, 'app') }],
        };
  };
  const endpoints = (kind: Scraped['kind']) => distinct(kind, 'portName').map((port) => ({ port }));
  return [
    manifestOf(ServiceMonitor, {
      metadata,
      spec: { selector: selector('ServiceMonitor'), endpoints: endpoints('ServiceMonitor') },
    }),
    manifestOf(PodMonitor, {
      metadata,
      spec: { selector: selector('PodMonitor'), podMetricsEndpoints: endpoints('PodMonitor') },
    }),
  ].filter(({ kind }) => scraped.some((each) => each.kind === kind));
}

function whereTheChartHasNone(draft: Draft, release: Reader, component: Component): Manifest[] {
  const endpoints = component.metrics.flatMap(({ monitor, portName, path }) =>
    monitor ? [] : { port: portName, path },
  );
  const [pods] = component.pods(release);
  if (endpoints.length === 0 || !pods) return [];
  return [
    manifestOf(PodMonitor, {
      metadata: draft.metadata(`${draft.instance.name}-${pods.name}`),
      spec: { selector: { matchLabels: pods.labels }, podMetricsEndpoints: endpoints },
    }),
  ];
}
