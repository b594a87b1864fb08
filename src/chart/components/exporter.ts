import type { Component } from '../component';
import { keysAt, listed } from '../key';
import { image, nothingToConfigure, podKeys, scraped, serviceMonitored, subchart } from './common';

export const EXPORTER = keysAt('gitlab.gitlab-exporter', {
  ...podKeys('gitlab-exporter'),
  enabled: listed(true),
  image: image('gitlab-exporter'),
  service: { internalPort: listed(9168) },
  metrics: serviceMonitored,
});

export const exporter: Component = {
  ...subchart(EXPORTER),
  title: 'the exporter',
  duties: ['databaseClient'],
  globals: [],
  isOn: (release) => release.isOn(EXPORTER.enabled),
  fields: {},
  configure: nothingToConfigure,
  identityLabels: () => undefined,
  railsTag: undefined,
  images: () => [EXPORTER.image.repository],
  resources: undefined,
  autoscaler: undefined,
  route: undefined,
  listeners: () => [],
  peers: () => ['postgres', 'redis'],
  metrics: [scraped(EXPORTER.service.internalPort, EXPORTER.metrics)],
  volumes: [],
  changes: [],
  secrets: () => [],
};
