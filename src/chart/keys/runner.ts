import { generated } from '../components/common';
import { implied, keysAt, listed, plain } from '../key';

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
export const SHARED_TOKEN = keysAt('global.runner.registrationToken', { secret: plain });

export const TOKEN_KEY = 'runner-token';

export const RUNNER_TOKEN = generated(
  'gitlab-runner-secret',
  ['runner-registration-token', TOKEN_KEY],
  SHARED_TOKEN,
  'runner registration',
);
