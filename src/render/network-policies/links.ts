import type { Destination, Pods } from '../../model/flows';
import { isAddress } from '../../model/hosts';
import type { Peer } from '../../model/schema/closed-network';

/** The pods that get a policy, or peers that we make none for. No peer at all is anyone. */
export type End = Pods | readonly Peer[];

export const ANYONE: End = [];

export const isPods = (end: End): end is Pods => 'labels' in end;

/** Connections that are allowed. Without `ports`, on any. */
export interface Link {
  readonly from: End;
  readonly to: End;
  readonly ports?: readonly number[];
}

export const links = (from: readonly End[], to: End | undefined, ports?: readonly number[]): Link[] =>
  to ? from.map((each) => ({ from: each, to, ports })) : [];

/**
 * The namespace of the Service that a host may name. A pod looks a name up in the cluster first, so `db.data` is a
 * Service if there is one, and otherwise a server outside. A bare name is looked up in the pod's own namespace.
 */
export function serviceAt(written = '', own: string): { namespace: string; isCertain: boolean } | undefined {
  const host = written.toLowerCase();
  if (/^[^.]+$/.test(host)) return { namespace: own, isCertain: true };
  const [, namespace] = /\.([^.]+)\.svc(?:\.|$)/.exec(host) ?? /^[^.]+\.([^.]+)$/.exec(host) ?? [];
  return namespace === undefined
    ? undefined
    : { namespace, isCertain: /\.svc(\.cluster\.local\.?)?$/.test(host) };
}

/**
 * A policy knows no names, so a named server is its port at any address. It sees a connection to a Service with the
 * pod's port, which we do not know.
 */
export function linksTo(from: readonly End[], { host, ports, isLocal }: Destination, own: string): Link[] {
  if (host !== undefined && isAddress(host)) return links(from, [{ cidr: `${host}/32` }], ports);
  if (isLocal) return [];
  const service = serviceAt(host, own);
  return [
    ...links(from, service && [{ namespace: service.namespace }]),
    ...links(from, service?.isCertain ? undefined : ANYONE, ports),
  ];
}
