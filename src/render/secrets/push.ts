// Copies the Rails keys and SSH host keys to a store, and reads back what the store holds for `status` to compare.
import { ExternalSecret, PushSecret } from '../../../imports/external-secrets.io';
import { secretName } from '../../chart/components/common';
import { Reader } from '../../chart/reader';
import type { FinalValues } from '../../model/chart-values';
import type { Claim } from '../../model/claims';
import type { Draft } from '../../model/draft';
import type { Identity } from '../../model/instance';
import { textAt } from '../../model/json';
import { manifestOf, type Resource } from '../../model/resource';
import { IRREPLACEABLE, KEY_FIELDS, type KeyField } from './irreplaceable';
import { readFrom, type Store } from './stores';

/** Nothing needs a copy in order to run, so a store that refuses leaves the layer ready. */
const BESIDE_THE_RELEASE = { placement: 'post', unawaited: true } as const;

/** The Secret, and the ExternalSecret, that shows what the store holds. Nothing mounts it. */
export const storedName = ({ name }: Pick<Identity, 'name'>, field: KeyField): string =>
  `${name}-${IRREPLACEABLE[field].suffix}-stored`;

/** `fetched` names the Secrets that come from the store, and so need no copy there. */
export function copiesToStore(
  draft: Draft,
  store: Store,
  final: FinalValues,
  fetched: readonly string[],
): Resource[] {
  const { id, name, spec } = draft.instance;
  const { copyToStore } = spec.secrets;
  return KEY_FIELDS.flatMap((field) => {
    const secret = secretName(IRREPLACEABLE[field], Reader.of(draft, final));
    // Only the Rails keys are fetched just once, and so can drift from their entry.
    if (fetched.includes(secret))
      return field === 'railsSecret' ? [readBack(draft, store, field, secret)] : [];
    if (copyToStore === false) return [];
    const { suffix } = IRREPLACEABLE[field];
    // The whole id keeps an entry the same instance's as others come and go. Some stores allow no sign but a hyphen.
    const [object, entry] = copyToStore
      ? [secret, secret]
      : [`${name}-${suffix}-copy`, [...id.split('/'), suffix].join('--')];
    const manifest = manifestOf(PushSecret, {
      metadata: draft.metadata(object),
      spec: {
        refreshInterval: '1h',
        // A rebuilt cluster generates new keys, which must not replace the only ones that open the data.
        updatePolicy: 'IfNotExists',
        deletionPolicy: 'None',
        secretStoreRefs: [{ kind: store.kind, name: store.name }],
        selector: { secret: { name: secret } },
        data: [{ match: { remoteRef: { remoteKey: `${store.keyPrefix}${entry}` } } }],
      },
    });
    return [{ manifest, ...BESIDE_THE_RELEASE }, readBack(draft, store, field, entry)];
  });
}

/** A PushSecret reports success when another entry is in its way, so only this shows what is stored. */
function readBack(draft: Draft, store: Store, field: KeyField, entry: string): Resource {
  const name = storedName(draft.instance, field);
  const manifest = manifestOf(ExternalSecret, {
    metadata: draft.metadata(name),
    spec: {
      ...readFrom(store, entry),
      target: { name, creationPolicy: 'Owner', template: { engineVersion: 'v2' } },
    },
  });
  return { manifest, ...BESIDE_THE_RELEASE };
}

/** Of two copies to one key the second is skipped, and reports success. Clusters may well share a store. */
export const copyClaims = (resources: readonly Resource[]): Claim[] =>
  resources
    .filter(({ manifest, own }) => manifest.kind === 'PushSecret' && !own)
    .map(({ manifest: { spec } }) => ({
      what: `the key ${textAt(spec, 'data.0.match.remoteRef.remoteKey') ?? ''} of the store ${textAt(spec, 'secretStoreRefs.0.name') ?? ''}`,
      field: 'secrets.copyToStore',
      fix: 'Only one of the two would be copied. Leave copyToStore out, and each gets an entry of its own.',
    }));
