import type { Destination } from './flows';
import { isInRange, isPrivateHost } from './hosts';
import type { InstanceSpec } from './schema/instance';

type Proxy = InstanceSpec['proxy'];

/** Clients reach the API server by its address, which the kubelet puts in place of this reference. */
const CLUSTER = ['localhost', '127.0.0.1', '.svc', '.cluster.local', '$(KUBERNETES_SERVICE_HOST)'];

const covers = (exception: string, host: string): boolean =>
  exception.includes('/')
    ? isInRange(host, exception)
    : `.${host.toLowerCase()}`.endsWith(`.${exception.toLowerCase().replace(/^\./, '')}`);

/** Whether pods reach a server that speaks HTTP through the proxy. One whose host is unknown counts as outside. */
export function isProxied(proxy: Proxy, { host, isLocal }: Destination): boolean {
  if (proxy?.url === undefined || isLocal) return false;
  return host === undefined || !(isPrivateHost(host) || proxy.noProxy?.some((each) => covers(each, host)));
}

/** Programs differ in which spelling they read. `direct` adds to the exceptions for the cluster and the user's. */
export function proxyVariables(proxy: Proxy, direct: readonly string[]): Record<string, string> | undefined {
  if (proxy?.url === undefined) return undefined;
  const url = proxy.url.replace(/\/$/, '');
  const exceptions = [...new Set([...CLUSTER, ...direct, ...(proxy.noProxy ?? [])])].join(',');
  return Object.fromEntries(
    Object.entries({ http_proxy: url, https_proxy: url, no_proxy: exceptions }).flatMap(([name, value]) => [
      [name, value],
      [name.toUpperCase(), value],
    ]),
  );
}

/** As a container's `env`. */
export const asEnv = (variables: Readonly<Record<string, string>>): { name: string; value: string }[] =>
  Object.entries(variables).map(([name, value]) => ({ name, value }));
