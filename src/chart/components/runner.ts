import type { Component } from '../component';
import { implied, keysAt, listed, plain } from '../key';
import type { Reader } from '../reader';
import { generated, nothingToConfigure, when } from './common';

export const RUNNER = keysAt('gitlab-runner', {
  install: listed(true),
  nameOverride: implied('gitlab-runner'),
  fullnameOverride: plain,
  namespace: plain,
  concurrent: plain,
  image: { registry: listed('registry.gitlab.com') },
  imagePullSecrets: plain,
  nodeSelector: plain,
  tolerations: plain,
  podAnnotations: plain,
  envVars: plain,
  extraEnv: plain,
  extraEnvFrom: plain,
  podLabels: plain,
  volumes: plain,
  volumeMounts: plain,
  preEntrypointScript: plain,
  secrets: plain,
  rbac: { create: listed(true), clusterWideAccess: listed(false) },
  serviceAccount: { name: plain, annotations: plain },
  runners: { config: plain, secret: plain, jobNamespace: plain },
});

/** Under GitLab's chart this names the token's Secret, and `runners.secret` only switches it on. */
const SHARED_TOKEN = keysAt('global.runner.registrationToken', { secret: plain });

export const TOKEN_KEY = 'runner-token';

export const RUNNER_TOKEN = generated(
  'gitlab-runner-secret',
  ['runner-registration-token', TOKEN_KEY],
  SHARED_TOKEN,
  'runner registration',
);

const isOn = (release: Reader) => release.isOn(RUNNER.install);
const app = (release: Reader) => release.text(RUNNER.nameOverride) ?? '';

/** The name of its Deployment, and the `app` label of its pods. */
export function runnerName(release: Reader): string {
  const derived = release.name.startsWith(app(release)) ? release.name : `${release.name}-${app(release)}`;
  return release.text(RUNNER.fullnameOverride) ?? derived;
}

/** The field `runner` has more to it than chart values, so `render/runner/` sets it up, with its jobs' connections. */
export const runner: Component = {
  title: 'the runner',
  duties: [],
  values: RUNNER,
  globals: [SHARED_TOKEN],
  isOn,
  fields: {},
  configure: nothingToConfigure,
  app,
  pods: (release) => [{ name: 'runner', labels: { release: release.name, app: runnerName(release) } }],
  podSettings: (release) =>
    isOn(release)
      ? {
          nodeSelector: RUNNER.nodeSelector,
          tolerations: RUNNER.tolerations,
          pullSecrets: RUNNER.imagePullSecrets,
          annotations: RUNNER.podAnnotations,
        }
      : undefined,
  serviceAccounts: (release) =>
    when(isOn(release), release.text(RUNNER.serviceAccount.name) ?? runnerName(release)),
  identityLabels: () => undefined,
  railsTag: undefined,
  // Its one image is named by its registry, and the images of its jobs in TOML.
  images: () => [],
  resources: undefined,
  autoscaler: undefined,
  route: undefined,
  listeners: () => [],
  peers: () => ['ownDomain', 'objectStorage', 'apiServer'],
  metrics: [],
  volumes: [],
  secrets: () => [RUNNER_TOKEN],
};
