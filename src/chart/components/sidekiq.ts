import type { Component } from '../component';
import { keysAt, listed, plain } from '../key';
import { postgresOverride } from '../keys/postgres';
import {
  bounds,
  imageByEdition,
  monitorKeys,
  nothingToConfigure,
  podKeys,
  railsPeers,
  requests,
  subchart,
} from './common';

export const SIDEKIQ = keysAt('gitlab.sidekiq', {
  ...podKeys('sidekiq'),
  ...requests('900m', '2G'),
  ...bounds(1),
  enabled: listed(true),
  pods: plain,
  queues: plain,
  concurrency: plain,
  image: { tag: plain },
  psql: postgresOverride,
  metrics: { enabled: plain, port: listed(3807), podMonitor: monitorKeys },
});

export const ROUTING_RULES = keysAt('global.appConfig.sidekiq.routingRules', plain);

const IMAGE = imageByEdition('sidekiq', 'gitlab-sidekiq');

export const sidekiq: Component = {
  ...subchart(SIDEKIQ),
  title: 'Sidekiq',
  duties: ['essential', 'databaseClient'],
  globals: [ROUTING_RULES, ...IMAGE.keys],
  isOn: (release) => release.isOn(SIDEKIQ.enabled),
  fields: { 'components.sidekiq.routingRules': ROUTING_RULES },
  configure: nothingToConfigure,
  identityLabels: () => SIDEKIQ.podLabels,
  railsTag: SIDEKIQ.image.tag,
  images: (release) => [IMAGE.in(release)],
  resources: SIDEKIQ.resources,
  autoscaler: { field: 'sidekiq', bounds: SIDEKIQ, preferred: undefined },
  route: undefined,
  listeners: () => [],
  peers: railsPeers,
  metrics: [
    {
      port: SIDEKIQ.metrics.port,
      portName: 'http-metrics',
      path: '/metrics',
      monitor: {
        kind: 'PodMonitor',
        switches: { metrics: SIDEKIQ.metrics.enabled, monitor: SIDEKIQ.metrics.podMonitor.enabled },
        labels: SIDEKIQ.metrics.podMonitor.additionalLabels,
      },
    },
  ],
  volumes: [],
  secrets: () => [],
};
