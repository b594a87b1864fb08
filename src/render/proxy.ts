import { destinationsOf } from '../backends';
import { KAS } from '../chart/components/kas';
import { EXTRA_ENV } from '../chart/keys/gitlab';
import { Reader } from '../chart/reader';
import type { Draft } from '../model/draft';
import { listAt } from '../model/json';
import { asEnv, isProxied, proxyVariables } from '../model/proxy';
import { editBackends } from './edit-backends';
import { externalGitaly } from './network-policies/outside-servers';

/** Where clusters take their pods' addresses from. */
const POD_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'];

export function directHosts(draft: Draft): string[] {
  const { spec } = draft.instance;
  const servers = [
    ...destinationsOf('postgres', spec),
    ...destinationsOf('redis', spec),
    ...destinationsOf('objectStorage', spec).filter((server) => !isProxied(spec.proxy, server)),
    // gRPC heeds the proxy too.
    ...externalGitaly(Reader.of(draft)),
  ];
  const { gitlab, registry, kas, pages } = spec.domains ?? {};
  return [gitlab, registry, kas, pages, ...servers.map(({ host }) => host)].flatMap((host) => host ?? []);
}

export function proxy(draft: Draft): void {
  const { instance, values } = draft;
  const { proxy: settings, domains } = instance.spec;
  const direct = settings ? directHosts(draft) : [];
  const variables = proxyVariables(settings, direct);
  if (!variables) return;
  const fields = ['proxy.url', 'proxy.noProxy'];
  values.set(EXTRA_ENV, variables, ...fields);
  // KAS's pods call one another by address. Rails must not get the ranges: Ruby would match them against what any
  // name resolves to, and so disagree with Workhorse about what is inside.
  if (domains?.kas !== undefined) {
    const { no_proxy, NO_PROXY } = proxyVariables(settings, [...direct, ...POD_RANGES]) ?? {};
    values.set(KAS.extraEnv, { no_proxy, NO_PROXY }, ...fields);
  }
  editBackends(draft, (backend, object) =>
    backend.proxied(object).map((path) => [path, [...listAt(object, path), ...asEnv(variables)]]),
  );
}
