import { parseDocument } from 'yaml';
import * as z from 'zod';
import { getIn, isMap, textAt } from '../../model/json';
import { isComposed, type SecretNeed } from '../../model/secret-needs';

// A sealed file is a Secret whose data SOPS has encrypted. It is a stored format: every later release must open it.

export const SEAL_FORMAT = 1;

/** The annotation that holds the record, in the clear. Nothing in it may derive from a secret value. */
export const RECORD_ANNOTATION = 'gitlab-fleet.k8s.bnerd.com/sealed';

const sealRecord = z.object({
  format: z.number(),
  /** For a composed document: the Secret that gave the credentials, and what the instance stated. */
  from: z.string().optional(),
  stated: z.record(z.string(), z.unknown()).optional(),
});

export type SealRecord = z.infer<typeof sealRecord>;

export const recordOf = (need: SecretNeed): SealRecord =>
  isComposed(need)
    ? { format: SEAL_FORMAT, from: need.from, stated: need.document.stated }
    : { format: SEAL_FORMAT };

/** What can be told of a file without a key. */
interface SealedFile {
  readonly name?: string;
  readonly namespace?: string;
  readonly keys: readonly string[];
  readonly encrypted: boolean;
  readonly record?: SealRecord;
  /** Whether it is the version that `secrets seal` last saw, rather than one that `sops` has written since. */
  readonly receipted: boolean;
}

const RECEIPT = /^# Sealed by gitlab-fleet as version (\S+)\n/m;

/** SOPS picks a new random IV for its MAC whenever it writes a file's content. */
const versionOf = (text: string): string | undefined => /^ +mac: ["']?ENC\[.*?,iv:([^,]+),/m.exec(text)?.[1];

/** SOPS keeps a comment through an edit, and leaves it out of the MAC. */
export const withReceipt = (text: string): string =>
  `# Sealed by gitlab-fleet as version ${versionOf(text) ?? ''}\n${text.replace(RECEIPT, '')}`;

/** As `sops` wrote it, whatever an editor or a checkout on Windows has added. */
export const normalized = (text: string): string => text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');

/** SOPS writes its own block last. It is most of the file, so it is cut off rather than parsed. */
const SOPS_BLOCK = /^sops:\n(?:(?:[ #].*)?\n)*(?:[ #].*)?$(?![^])/m;

const isCiphertext = (value: unknown): boolean =>
  typeof value === 'string' && /^ENC\[AES256_GCM,data:[^,]*,iv:[^,]+,tag:[^,]+,type:\w+\]$/.test(value);

/** `undefined` for anything but one Secret whose kind and metadata are in the clear. */
export function readSealed(text: string): SealedFile | undefined {
  const block = SOPS_BLOCK.exec(text);
  const secret = parseQuietly(text.slice(0, block?.index));
  if (getIn(secret, 'kind') !== 'Secret') return undefined;
  const entries = ['data', 'stringData'].flatMap((field): [string, unknown][] => {
    const data = getIn(secret, field) ?? {};
    return isMap(data) ? Object.entries(data) : [[field, data]];
  });
  const version = versionOf(block?.[0] ?? '');
  const record = textAt(secret, ['metadata', 'annotations', RECORD_ANNOTATION]);
  return {
    name: textAt(secret, 'metadata.name'),
    namespace: textAt(secret, 'metadata.namespace'),
    keys: entries.map(([key]) => key),
    encrypted: version !== undefined && entries.every(([, value]) => value === '' || isCiphertext(value)),
    record: record === undefined ? undefined : readRecord(parseQuietly(record, JSON.parse)),
    receipted: RECEIPT.exec(text)?.[1] === version,
  };
}

/** Of a later format only the number is understood. */
function readRecord(record: unknown): SealRecord | undefined {
  const format = Number(getIn(record, 'format'));
  return format > SEAL_FORMAT ? { format } : sealRecord.safeParse(record).data;
}

function strictYaml(text: string): unknown {
  const document = parseDocument(text, { schema: 'failsafe', logLevel: 'error', prettyErrors: false });
  return document.errors.length > 0 ? undefined : document.toJS();
}

/** A parser's message would quote the text, which may be a credential. */
export function parseQuietly(text: string, parse: (text: string) => unknown = strictYaml): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}
