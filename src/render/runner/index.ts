import { RUNNER, TOKEN_KEY } from '../../chart/keys/runner';
import { DEFAULT_JOB_IMAGE, HELPER_IMAGE, OPENSHIFT_HELPER_IMAGE } from '../../chart/runner-jobs';
import { isOpenShift } from '../../model/clusters';
import type { Draft } from '../../model/draft';
import { locatorOf } from '../../model/images';
import { jobsNamespaceOf } from '../../model/instance';
import { cache } from './cache';
import { proxying, pulling } from './mirror-and-proxy';
import { jobAccount, jobsResources, runnerAccount } from './jobs';
import { home } from './openshift';
import { secretFiles, type Share } from './share';
import { table } from './toml';
import { trust } from './trust';

/** The chart's own runner, whose version therefore follows GitLab's. Its jobs run in another namespace. */
export function runner(draft: Draft): void {
  const { instance, values } = draft;
  const { spec } = instance;
  const namespace = jobsNamespaceOf(instance);
  if (namespace === undefined) return;

  draft.needUserSecret('runner.tokenSecret', [TOKEN_KEY], 'the runner');
  draft.resources.push(...jobsResources(instance, namespace));
  const token = secretFiles(spec.runner?.tokenSecret ?? '', { [TOKEN_KEY]: TOKEN_KEY });
  const shares = [trust(draft, namespace), home(draft), cache(draft), pulling(draft), proxying(draft)];
  const mounts = shares.flatMap((share) => share.mounts ?? []);
  const settings = {
    install: true,
    rbac: { create: false },
    serviceAccount: { create: true, name: runnerAccount(instance) },
    // An empty name keeps the chart from mounting its registration token in the place of ours.
    runners: { secret: '', config: configOf(draft, namespace, shares) },
    secrets: [token, ...shares.flatMap((share) => share.secrets ?? [])],
    ...(mounts.length > 0 && {
      volumes: mounts.map(({ name, sources }) => ({ name, projected: { sources } })),
      volumeMounts: mounts.map(({ name, at }) => ({ name, mountPath: at, readOnly: true })),
    }),
  };
  values.set(RUNNER, settings, 'runner');
  values.copy(RUNNER.concurrent, 'runner.concurrent');
}

function configOf({ instance }: Draft, namespace: string, shares: readonly Share[]): string {
  const locate = locatorOf(instance.spec);
  const environment = shares.flatMap((share) =>
    Object.entries(share.environment ?? {}).map((pair) => pair.join('=')),
  );
  // Left alone, the runner picks the helper for the node's architecture.
  const usualHelper = instance.spec.images?.mirror && HELPER_IMAGE;
  const helper = isOpenShift(instance.cluster) ? OPENSHIFT_HELPER_IMAGE : usualHelper;
  const lines = [
    ...table('[[runners]]', { environment: environment.length > 0 ? environment : undefined }),
    ...table('[runners.kubernetes]', {
      namespace,
      service_account: jobAccount(instance),
      automount_service_account_token: false,
      image: locate(DEFAULT_JOB_IMAGE),
      helper_image: helper && locate(helper),
    }),
    ...shares.flatMap((share) => share.toml ?? []),
  ];
  return `${lines.join('\n')}\n`;
}
