// Two NetworkPolicies that allow the same connections are the same to the guard.
import { isDeepStrictEqual } from 'node:util';
import type { Component } from '../../../chart/component';
import { COMPONENTS, componentsOn } from '../../../chart/components';
import { Reader } from '../../../chart/reader';
import type { Instance } from '../../../model/instance';
import { getIn, listAt, withValue } from '../../../model/json';
import { render } from '../../../render/render';
import type { Revision } from './revisions';

const sorted = (items: readonly unknown[]): unknown[] =>
  items
    .map((item) => JSON.stringify(item))
    .sort()
    .map((text): unknown => JSON.parse(text));

/** The selectors of the pods that a release does not have. */
function idleSelectors(release: Reader): unknown[] {
  const selectorsOf = (components: readonly Component[]) =>
    components.flatMap((component) => component.pods(release).map(({ labels }) => ({ matchLabels: labels })));
  const running = selectorsOf(componentsOn(release));
  return selectorsOf(COMPONENTS).filter(
    (selector) => !running.some((other) => isDeepStrictEqual(other, selector)),
  );
}

/** A policy with its rules and peers in one order, and without what it says of pods that do not run. */
function inEffect(policy: unknown, idle: readonly unknown[]): unknown {
  const isIdle = (holder: unknown) =>
    !getIn(holder, 'namespaceSelector') &&
    idle.some((selector) => isDeepStrictEqual(selector, getIn(holder, 'podSelector')));
  if (policy === undefined || isIdle(getIn(policy, 'spec'))) return undefined;
  return Object.entries({ ingress: 'from', egress: 'to' }).reduce<unknown>((result, [direction, side]) => {
    const rules = listAt(policy, ['spec', direction]).flatMap((rule) => {
      // A rule without peers allows anyone, so one whose peers are all idle must go as a whole.
      const listed = listAt(rule, side);
      const peers = sorted(listed.filter((peer) => !isIdle(peer)));
      return listed.length === 0 ? [rule] : peers.length === 0 ? [] : [withValue(rule, [side], peers)];
    });
    return withValue(result, ['spec', direction], rules.length > 0 ? sorted(rules) : undefined);
  }, policy);
}

/** The revisions of an instance, with each NetworkPolicy reduced to its effect on the pods that it now runs. */
export function withPoliciesInEffect(
  revisions: readonly Revision[],
  instance: Instance | undefined,
): readonly Revision[] {
  if (!revisions.some(({ kind }) => kind === 'NetworkPolicy')) return revisions;
  const idle = instance ? idleSelectors(render(instance).reader) : [];
  return revisions.flatMap((revision) => {
    if (revision.kind !== 'NetworkPolicy') return revision;
    const [before, after] = [revision.before, revision.after].map((policy) => inEffect(policy, idle));
    return isDeepStrictEqual(before, after) ? [] : { ...revision, before, after };
  });
}
