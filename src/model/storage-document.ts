import type { JsonMap } from './json';

/** A document through which the chart learns of object storage. Its backend knows how to spell it. */
export interface StorageDocument {
  /** As shown to people. That of the registry's document is `registry`. */
  readonly format: string;
  /** What the instance states of it. A sealed file records this in the clear. */
  readonly stated: JsonMap;
  /** The pods have an identity of their own, so it holds no credential. */
  readonly keyless: boolean;
  /** The registry's bucket, where the document states it. */
  readonly registryBucket: string | undefined;
  /** Its text, from the keys of the credentials Secret. */
  compose(keys: Readonly<Record<string, string>>): string;
  /** Its text as a Go template over those keys. */
  template(): string;
  /** Its text with a placeholder for each value that the user must fill in. */
  skeleton(): string;
  /** What has changed, in words, since it was composed from `stated`. Another backend may have recorded that. */
  changesSince(stated: JsonMap): string[];
  /** Those of these changes that an earlier document can do without. */
  readonly dispensable?: readonly string[];
}

/** A document, and the keys of the credentials Secret that it is composed from. */
export interface Composition {
  readonly document: StorageDocument;
  readonly keys: readonly string[];
  readonly optionalKeys?: readonly string[];
}
