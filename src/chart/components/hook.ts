import type { Component } from '../component';
import type { Key } from '../key';
import { CHART_NAME, NODE_SELECTOR, PULL_SECRETS } from '../keys/gitlab';
import type { Reader } from '../reader';

const app = (release: Reader) => release.text(CHART_NAME) ?? '';

/** What the Jobs that Helm runs before the release have in common. They have the name of the chart itself. */
export const hook = (values: Key & { readonly tolerations: Key }) =>
  ({
    values,
    app,
    pods: (release) => [{ name: app(release), labels: { release: release.name, app: app(release) } }],
    podSettings: () => ({
      nodeSelector: NODE_SELECTOR,
      tolerations: values.tolerations,
      pullSecrets: PULL_SECRETS,
      annotations: undefined,
    }),
    resources: undefined,
    autoscaler: undefined,
    route: undefined,
    listeners: () => [],
    metrics: [],
    volumes: [],
    changes: [],
  }) satisfies Partial<Component>;
