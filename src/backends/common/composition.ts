import type { Instance } from '../../model/instance';
import { isMap, type JsonMap } from '../../model/json';
import type { Composition } from '../../model/storage-document';
import { statedBucket } from './buckets';

export const REGISTRY_BUCKET = 'bucket.registry';

/** Spells a value, which the instance states or else the credentials Secret holds under this key. */
export interface Writer {
  /** As a YAML string. */
  text(key: string): string;
  /** As it is. */
  plain(key: string): string;
  /** A value that is JSON itself, on one line. */
  json(key: string): string;
}

export type Lines = (write: Writer, keyless: boolean) => string[];

/** A parser's message would quote the credential. */
export function jsonMapIn(text: string): JsonMap | undefined {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const valueWriter = (read: (key: string) => string): Writer => ({
  text: (key) => JSON.stringify(read(key).trim()),
  plain: (key) => read(key).trim(),
  json: (key) => JSON.stringify(jsonMapIn(read(key)) ?? read(key)),
});

/** `.key` fails on a missing key, which is wanted. Only `index` takes one with a dot. */
const lookUp = (key: string) => (key.includes('.') ? `index . "${key}"` : `.${key}`);

const nameOf = (key: string) => (key === REGISTRY_BUCKET ? "the registry's bucket" : `the storage's ${key}`);

/** A document whose lines are the same whatever the credentials Secret holds. `facts` are what the instance may state. */
export function compositionOf(
  instance: Instance,
  slot: { readonly name: string },
  lines: Lines,
  facts: Readonly<Record<string, string | undefined>>,
): Composition {
  const { provider, identity } = instance.spec.objectStorage ?? {};
  const keyless = identity !== undefined;
  const known: typeof facts = { ...facts, [REGISTRY_BUCKET]: statedBucket(instance, 'registry')?.name };
  const spell = (write: Writer) => `${lines(write, keyless).join('\n')}\n`;
  const filledBy = (read: (key: string) => string) => valueWriter((key) => known[key] ?? read(key));

  const used: string[] = [];
  spell(valueWriter((key) => String(used.push(key))));
  const stated = Object.fromEntries(used.flatMap((key) => (known[key] ? [[key, known[key]]] : [])));
  const orPiped = (as: keyof Writer, filter: string) => (key: string) =>
    key in stated ? filledBy(String)[as](key) : `{{ ${lookUp(key)} | ${filter} }}`;

  return {
    keys: used.filter((key) => !(key in stated)),
    document: {
      format: slot.name === 'connection' ? 'rails' : slot.name,
      stated: { provider, ...stated },
      keyless,
      registryBucket: stated[REGISTRY_BUCKET],
      compose: (keys) => spell(filledBy((key) => keys[key] ?? '')),
      template: () =>
        spell({
          text: orPiped('text', 'trim | toJson'),
          plain: orPiped('plain', 'trim'),
          json: orPiped('json', 'mustFromJson | toJson'),
        }),
      skeleton: () => spell(filledBy((key) => `<${key}>`)),
      changesSince: (recorded) =>
        recorded.provider === provider
          ? used.filter((key) => recorded[key] !== stated[key]).map(nameOf)
          : ['the kind of storage'],
    },
  };
}
