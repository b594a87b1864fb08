import type { Component } from '../component';
import type { Reader } from '../reader';
import { nothingToConfigure } from './common';
import { REGISTRY, registry, registryDatabaseIn } from './registry';

const app = (release: Reader) => `${registry.app(release)}-migrations`;

/** A Job of the registry's sub-chart, whose image and settings it shares. */
export const registryMigrations: Component = {
  title: "the migrations of the registry's database",
  duties: [],
  values: REGISTRY.database,
  globals: [],
  isOn: (release) => registryDatabaseIn(release) !== undefined,
  fields: {},
  configure: nothingToConfigure,
  app,
  pods: (release) => [{ name: 'registry-migrations', labels: { release: release.name, app: app(release) } }],
  podSettings: () => undefined,
  serviceAccounts: () => [],
  identityLabels: () => undefined,
  railsTag: undefined,
  images: () => [],
  resources: undefined,
  autoscaler: undefined,
  route: undefined,
  listeners: () => [],
  peers: () => ['registryDatabase'],
  metrics: [],
  volumes: [],
  changes: [],
  secrets: () => [],
};
