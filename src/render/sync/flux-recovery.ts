// What a release needs so that Flux's retries can get it out of a failure without a hand in the cluster.
import { isDeepStrictEqual } from 'node:util';
import { k8s } from '../../backends/common/k8s';
import type { Draft } from '../../model/draft';
import { type JsonMap, listAt, textAt } from '../../model/json';
import { type Manifest, manifestOf, type Resource } from '../../model/resource';

/** Flux's other strategy rolls back or uninstalls, which puts old code on a migrated database. */
export const NEVER_ROLL_BACK = { strategy: { name: 'RetryOnFailure', retryInterval: '5m' } };

/** Just under the retry interval, so that the first retry finds a failed Job gone. */
const FINISHED_JOB_SECONDS = 240;

const USUAL_DEADLINE_SECONDS = 600;

const setting = (target: JsonMap, field: string, value: number) => ({
  target,
  patch: `- op: add\n  path: /spec/${field}\n  value: ${value}\n`,
});

/** The chart has a value for neither setting, and `waitStrategy` is unknown to Flux 2.7. */
export const recoveringPostRenderer = (timeoutSeconds: number) => ({
  kustomize: {
    patches: [
      // Pods wait for the migrations, and Flux gives up on a Deployment that has waited for ten minutes.
      setting(
        { kind: 'Deployment' },
        'progressDeadlineSeconds',
        Math.max(timeoutSeconds, USUAL_DEADLINE_SECONDS),
      ),
      // A retry keeps a Job that exists, even a failed one. A new name for each could replace one that is running.
      setting(
        { kind: 'Job', labelSelector: 'app=migrations' },
        'ttlSecondsAfterFinished',
        FINISHED_JOB_SECONDS,
      ),
    ],
  },
});

/** The post-renderers of a HelmRelease that the user wrote. */
export const withoutOurPostRenderer = (postRenderers: readonly unknown[]): unknown[] =>
  postRenderers.filter((each) => {
    const seconds = /\d+/.exec(textAt(each, 'kustomize.patches.0.patch') ?? '')?.[0];
    return !isDeepStrictEqual(each, recoveringPostRenderer(Number(seconds)));
  });

/** A patch that writes the whole list takes ours away without naming it. */
export function checkStillRecovers({ instance, report }: Draft, patched: Manifest): void {
  const postRenderers = listAt(patched, 'spec.postRenderers');
  if (withoutOurPostRenderer(postRenderers).length < postRenderers.length) return;
  const index = (instance.spec.patches ?? []).findLastIndex(
    ({ target, patch }) =>
      target.kind === patched.kind && patch.some(({ path }) => /^\/spec(\/postRenderers)?$/.test(path)),
  );
  if (index < 0) return;
  report(
    'warning',
    ['patches', index, 'patch'],
    "replaces all post-renderers, and drops the one that lets Flux's retries get past a slow or failed migration",
    'Put yours in helm.postRenderers, or add each at /spec/postRenderers/-.',
  );
}

/**
 * Flux retries a failed install as an upgrade, which the chart refuses unless this ConfigMap is there. Its check
 * passes over what is no version, and Helm then takes the ConfigMap over and writes the real one.
 */
export function chartInfoPlaceholder(draft: Draft, values: JsonMap): Resource {
  const fullName = `${draft.instance.spec.helm.releaseName}-${textAt(values, 'nameOverride') ?? 'gitlab'}`;
  const manifest = manifestOf(k8s.KubeConfigMap, {
    metadata: draft.metadata(`${fullName.slice(0, 63).replace(/-$/, '')}-chart-info`),
    data: { gitlabVersion: 'none', gitlabChartVersion: 'none' },
  });
  return { manifest, placement: 'release', createOnly: true, retained: true };
}
