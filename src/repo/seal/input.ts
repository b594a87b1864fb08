import { isDeepStrictEqual } from 'node:util';
import { type Diagnostics, type Location, type Place, wholeFile } from '../../model/diagnostics';
import { getIn, isMap, type JsonMap, keysOf, type Path, textAt } from '../../model/json';
import { objectName, secretKey } from '../../model/schema/common';
import { suggest } from '../../model/suggest';
import type { RawDocument } from '../../model/validate';
import { parseYaml } from '../yaml/parse';
import { decrypt } from './sops';
import { checkSwallowed, VALUE_FIELDS } from './swallowed';

/** What a Secret holds. It exists only in memory, and no message may quote it. */
export interface Content {
  readonly type?: string;
  readonly data: ReadonlyMap<string, Buffer>;
}

export interface PlainSecret extends Content {
  readonly name: string;
  readonly namespace?: string;
  readonly place: Place;
  /** The keys that may be the end of another's value: those with none (`""` is one), and those after a bare comma. */
  readonly doubtful: ReadonlyMap<string, { readonly place: Place; readonly isBlank: boolean }>;
  /** Made up just now, so it must replace nothing. */
  readonly isNew?: boolean;
}

export const isEncrypted = (text: string): boolean => text.includes('ENC[AES256_GCM,');

/** The Secrets in a text, which SOPS may have encrypted. One with an error is reported and left out. */
export function readSecrets(
  root: string,
  file: string,
  text: string,
  diagnostics: Diagnostics,
): PlainSecret[] {
  const errorsBefore = diagnostics.errors.length;
  const documents = parseYaml(file, isEncrypted(text) ? decrypt(root, file, text) : text, diagnostics);
  if (documents.length === 0 && diagnostics.errors.length === errorsBefore)
    diagnostics.error(wholeFile(file), 'there is no Secret in it', SKELETON_HINT);
  // Nobody typed what sops prints.
  const isTyped = !isEncrypted(text) && documents.length > 0;
  const tails = isTyped ? checkSwallowed(file, text, diagnostics) : [];
  return documents.flatMap((document) => readSecret(document, tails, diagnostics) ?? []);
}

export const SKELETON_HINT = 'npx gitlab-fleet secrets list --skeleton prints the Secrets to fill in.';

const FIELDS = ['apiVersion', 'kind', 'metadata', 'type', 'immutable', 'data', 'stringData'];
const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

function readSecret(
  { data: secret, source }: RawDocument,
  tails: readonly Location[],
  diagnostics: Diagnostics,
): PlainSecret | undefined {
  const errorsBefore = diagnostics.errors.length;
  const refuse = (path: Path, message: string, fix: string) => {
    diagnostics.error({ source, path }, message, fix);
  };
  // A password such as 012345 or 1e3 is meant as it was typed.
  const typed = (...path: Path) => {
    const value = getIn(secret, path) ?? '';
    if (typeof value === 'string') return value;
    return source.typedText?.(path);
  };

  if (!isMap(secret) || secret.kind !== 'Secret') {
    refuse([], 'this is not a Kubernetes Secret', SKELETON_HINT);
    return undefined;
  }
  for (const field of Object.keys(secret).filter((key) => !FIELDS.includes(key)))
    refuse([field], 'unknown field', suggest(field, FIELDS));
  const name = typed('metadata', 'name') ?? '';
  if (!objectName.safeParse(name).success)
    refuse(
      ['metadata', 'name'],
      'is missing or not valid',
      'Give the name by which the instance refers to it.',
    );

  // As in Kubernetes, stringData beats data.
  const data = new Map<string, Buffer>();
  const doubtful = new Map<string, { place: Place; isBlank: boolean }>();
  for (const field of VALUE_FIELDS) {
    const entries = secret[field] ?? {};
    if (!isMap(entries)) refuse([field], 'is not a map', 'Write each entry as "key: value", with the space.');
    for (const key of keysOf(entries)) {
      const text = typed(field, key);
      const encoded = text?.replace(/\s/g, '') ?? '';
      // This leaves the key unnamed, since a slip may have put a value in it.
      const unnamed = { source: { locate: () => source.locate([field, key]) }, path: [field] };
      const isBlank = isMap(entries) && entries[key] === null;
      if (isBlank || tails.some((tail) => isDeepStrictEqual(tail, unnamed.source.locate())))
        doubtful.set(key, { place: unnamed, isBlank });
      if (!secretKey.safeParse(key).success) {
        diagnostics.error(unnamed, 'has a key that is not valid', 'Use letters, digits, "-", "_" and ".".');
      } else if (text === undefined) {
        refuse([field, key], 'is not text', 'Put it in quotes, or begin a block with "|".');
      } else if (field === 'stringData') {
        data.set(key, Buffer.from(text));
      } else if (BASE64.test(encoded) && encoded.length % 4 === 0) {
        data.set(key, Buffer.from(encoded, 'base64'));
      } else {
        refuse([field, key], 'is not base64', 'Plain text goes under stringData.');
      }
    }
  }

  const place = { source, path: ['metadata', 'name'] };
  if (hasOwnMetadata(secret)) {
    const fix = "To set them, add an entry to the instance's patches.";
    diagnostics.warn({ source, path: ['metadata'] }, 'its labels and annotations are not sealed', fix);
  }
  if (diagnostics.errors.length > errorsBefore) return undefined;
  const namespace = typed('metadata', 'namespace');
  return {
    name,
    namespace: namespace === '' ? undefined : namespace,
    type: textAt(secret, 'type'),
    data,
    place,
    doubtful,
  };
}

/** What tools have set is no loss. One of these, kubectl's last applied configuration, holds the plaintext. */
const SET_BY_TOOLS = /(kubernetes\.io|fluxcd\.io|argoproj\.io|external-secrets\.io|helm\.sh|bnerd\.com)\//;

const hasOwnMetadata = (secret: JsonMap): boolean =>
  ['metadata.labels', 'metadata.annotations']
    .map((path) => getIn(secret, path))
    .some((map) => keysOf(map).some((key) => !SET_BY_TOOLS.test(key)));
