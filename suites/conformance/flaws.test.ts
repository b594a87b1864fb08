import { stringify } from 'yaml';
import { flawsOf } from '../../src/review/guard/rendered/flaws';
import { dryRun } from './cluster';

const object = (apiVersion, kind, spec) => ({
  apiVersion,
  kind,
  metadata: { name: 'conflicts', namespace: 'default' },
  spec,
});
const selector = { matchLabels: { app: 'a' } };
const deployment = (container, spec = {}, app = 'a') =>
  object('apps/v1', 'Deployment', {
    selector,
    template: {
      metadata: { labels: { app } },
      spec: { containers: [{ name: 'a', image: 'a', ...container }], volumes: [{ name: 'v', emptyDir: {} }] },
    },
    ...spec,
  });
const asking = (cpu) => deployment({ resources: { requests: { cpu }, limits: { cpu: 1 } } });
const probing = (probe) => deployment({ [probe]: { exec: { command: ['true'] }, successThreshold: 2 } });
const mounting = (name) => deployment({ volumeMounts: [{ name, mountPath: '/a' }] });
const rolling = (type) => deployment({}, { strategy: { type, rollingUpdate: { maxSurge: 1 } } });
const scaling = (minReplicas, metrics) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', {
    scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'a' },
    minReplicas,
    maxReplicas: 2,
    metrics,
  });
const aiming = (averageUtilization) =>
  scaling(1, [
    { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization } } },
  ]);
const cron = (spec) =>
  object('batch/v1', 'CronJob', {
    schedule: '0 2 * * *',
    jobTemplate: {
      spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } } },
    },
    ...spec,
  });
const budget = (minAvailable) =>
  object('policy/v1', 'PodDisruptionBudget', { selector, minAvailable, maxUnavailable: 1 });
const service = (spec) => object('v1', 'Service', { ports: [{ port: 80 }], ...spec });
const ranged = (type) => service({ type, loadBalancerSourceRanges: ['192.0.2.0/24'] });

test.each([
  ['requests', asking('1001m'), asking('1000m')],
  ['livenessProbe', probing('livenessProbe'), probing('readinessProbe')],
  ['startupProbe', probing('startupProbe'), probing('readinessProbe')],
  ['labels', deployment({}, {}, 'b'), deployment({})],
  ['volumeMounts', mounting('other'), mounting('v')],
  ['rollingUpdate', rolling('Recreate'), rolling('RollingUpdate')],
  ['minReplicas', scaling(3), scaling(2)],
  ['minAvailable', budget(0), budget(null)],
  ['clusterIP', service({ type: 'NodePort', clusterIP: 'None' }), service({ clusterIP: 'None' })],
  ['SourceRanges', ranged('NodePort'), ranged('LoadBalancer')],
  ['averageUtilization', aiming(null), aiming(75)],
  ['type', service({ type: 'Nodeport' }), service({ type: 'NodePort' })],
  ['sessionAffinity', service({ sessionAffinity: 'IP' }), service({ sessionAffinity: 'ClientIP' })],
  [
    'externalTrafficPolicy',
    ...['local', 'Local'].map((each) => service({ type: 'NodePort', externalTrafficPolicy: each })),
  ],
  ['concurrencyPolicy', cron({ concurrencyPolicy: 'Never' }), cron({ concurrencyPolicy: 'Forbid' })],
  ['schedule', cron({ schedule: '0 2 * *' }), cron({ schedule: '@every 1h' })],
  ['timeZone', cron({ timeZone: 'Berlin' }), cron({ timeZone: 'Europe/Berlin' })],
])('we and the API server draw the same line for %s', (field, refused, taken) => {
  const verdictsOn = (manifest) => [
    dryRun(stringify(manifest)).stderr,
    flawsOf({ kind: manifest.kind, manifest, repeatedKeys: [] }, { spec: {} }).length,
  ];
  expect(verdictsOn(refused)).toEqual([expect.stringContaining(field), 1]);
  expect(verdictsOn(taken)).toEqual(['', 0]);
});
