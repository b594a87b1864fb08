import { searchAccess } from '../../backends';
import { CUSTOM_CAS } from '../../chart/keys/gitlab';
import type { Draft } from '../../model/draft';
import { getIn, listAt } from '../../model/json';

const WRITTEN = CUSTOM_CAS.field;
const SEARCH = 'elasticsearch.managed';

interface Authority {
  readonly secret: string;
  /** Without them, the chart mounts every key. */
  readonly keys?: readonly string[];
}

/**
 * The chart mounts all CAs in one folder, each under the name of its key. Of two with one name, the API server
 * refuses the pod if both are listed; otherwise the kubelet keeps the later in silence.
 */
export function trust(draft: Draft): void {
  const { spec } = draft.instance;
  // We write a sealed Secret ourselves, so we must know its keys.
  const unstated = spec.secrets.provider === 'sops' ? ['ca.crt'] : undefined;
  const own = (spec.customCAs ?? []).map(({ secret, keys = unstated }) => ({
    secret,
    ...(keys && { keys }),
  }));
  const search = searchAuthority(draft, own);
  if (search) draft.values.set(CUSTOM_CAS, [...own, search], 'customCAs', SEARCH);
  else if (spec.customCAs) draft.values.set(CUSTOM_CAS, own, 'customCAs');

  checkKeys(draft, own, own.length > 1 || search !== undefined);
  for (const { secret: name, keys = [] } of own) {
    const usedBy = keys.length > 0 ? 'trusted CAs' : 'trusted CAs, from every key that ends in .crt';
    draft.secrets.push({ madeBy: 'user', name, keys, usedBy, field: 'customCAs', delivered: true });
  }
}

function checkKeys({ report }: Draft, own: readonly Authority[], inCompany: boolean): void {
  const holders = new Map<string, string>();
  for (const [index, { secret, keys }] of own.entries()) {
    if (!keys && inCompany) {
      const message = 'lists no keys, so it may hide another CA whose key has the same name';
      report('warning', ['customCAs', index], message, 'List its keys, such as keys: [ca.crt].');
    }
    for (const key of keys ?? []) {
      const holder = holders.get(key);
      holders.set(key, secret);
      if (holder === undefined) continue;
      report(
        'error',
        ['customCAs', index],
        `the key ${key} is already taken by ${holder}, and the chart mounts every CA in one folder`,
        `Store this certificate under another key, such as ${secret}.crt, and list that in keys.`,
      );
    }
  }
}

function searchAuthority(draft: Draft, own: readonly Authority[]): Authority | undefined {
  const { instance, resources, report } = draft;
  const { spec, tiers } = instance;
  const cluster = resources.find(({ store }) => store?.role === 'elasticsearch')?.manifest.metadata.name;
  if (cluster === undefined) return undefined;
  const { secret, keys: offered } = searchAccess(instance, cluster).authority;
  const need = (keys: readonly string[]) =>
    draft.secrets.push({ madeBy: 'operator', name: secret, keys, usedBy: 'trusted CAs', field: SEARCH });

  // Lists replace one another, and ours must not push out the CAs that someone gave the chart directly.
  if (getIn(spec, WRITTEN) !== undefined && tiers.rank(WRITTEN) >= tiers.rank('customCAs')) {
    if (listAt(spec, WRITTEN).some((entry) => getIn(entry, 'secret') === secret)) need(offered);
    else {
      const message = 'leaves out the CA of the managed Elasticsearch, so GitLab will not trust it';
      report('warning', WRITTEN, message, `Move this list to the field customCAs, or add ${secret} to it.`);
    }
    return undefined;
  }

  const taken = own.flatMap(({ keys = ['ca.crt'] }) => keys);
  const key = offered.find((candidate) => !taken.includes(candidate));
  if (key === undefined) {
    const message = `takes both ${offered.join(' and ')}, and the CA of the managed Elasticsearch needs one`;
    report('error', 'customCAs', message, 'Store one of those certificates under another key.');
    return undefined;
  }
  need([key]);
  return { secret, keys: [key] };
}
