import type { Component } from '../component';
import { keysAt, listed, plain, secretReference } from '../key';
import { postgresOverride } from '../keys/postgres';
import { Reader } from '../reader';
import { imageByEdition, nothingToConfigure, podKeys, railsPeers, subchart, when } from './common';
import { registryDatabaseIn } from './registry';

/** How it signs in to a database beside GitLab's, which it dumps only if it has this. */
const sideLogin = {
  database: {
    backupUser: plain,
    restoreUser: plain,
    password: { secret: plain, backupPasswordKey: plain, restorePasswordKey: plain },
  },
};

export const TOOLBOX = keysAt('gitlab.toolbox', {
  ...podKeys('toolbox'),
  enabled: listed(true),
  image: { tag: plain },
  psql: postgresOverride,
  extraEnvFrom: plain,
  persistence: { enabled: listed(false), size: listed('10Gi'), storageClass: plain },
  backups: {
    objectStorage: { backend: listed('s3'), config: { ...secretReference('config'), gcpProject: plain } },
    registry: plain.inCharts('>=9.11').with(sideLogin),
    openbao: plain.inCharts('>=10.2').with(sideLogin),
    cron: {
      enabled: listed(false),
      suspend: listed(false),
      schedule: listed('0 1 * * *'),
      timeZone: plain.inCharts('>=8.4'),
      concurrencyPolicy: listed('Replace'),
      extraArgs: listed(''),
      restartPolicy: listed('OnFailure'),
      backoffLimit: listed(6),
      ttlSecondsAfterFinished: plain,
      persistence: {
        enabled: listed(false),
        useGenericEphemeralVolume: listed(false),
        size: listed('10Gi'),
        storageClass: plain,
      },
    },
  },
});

export const CRON = TOOLBOX.backups.cron;

const IMAGE = imageByEdition('toolbox', 'gitlab-toolbox');

export const toolbox: Component = {
  ...subchart(TOOLBOX),
  title: 'the toolbox',
  duties: [],
  globals: IMAGE.keys,
  isOn: (release) => release.isOn(TOOLBOX.enabled),
  fields: {},
  configure: nothingToConfigure,
  identityLabels: () => TOOLBOX.podLabels,
  railsTag: TOOLBOX.image.tag,
  images: (release) => [IMAGE.in(release)],
  resources: undefined,
  autoscaler: undefined,
  route: undefined,
  listeners: () => [],
  peers: (release) => [
    ...railsPeers(release),
    ...when(registryDatabaseIn(release) !== undefined, 'registryDatabase' as const),
  ],
  metrics: [],
  volumes: [],
  secrets: () => [],
};

/** The kind of object storage that the toolbox is told to use. */
export const toolboxBackendOf = (release: Reader): string =>
  release.text(TOOLBOX.backups.objectStorage.backend) ??
  String(release.byDefault(TOOLBOX.backups.objectStorage.backend));
