import * as z from 'zod';
import type { StorageDocument } from '../../model/storage-document';
import { compose, type Format, statedKeys, type StorageFacts, valueWriter } from './formats';
import { templateWriter } from './template-writer';

/** What a sealed file records of a document. It is a stored format. */
const record = z
  .strictObject({
    endpoint: z.string(),
    region: z.string(),
    pathStyle: z.boolean(),
    registryBucket: z.string(),
    checksums: z.boolean(),
    proxy: z.string(),
  })
  .partial();

const STATED_FIELDS = {
  endpoint: 'objectStorage.endpoint',
  region: 'objectStorage.region',
  pathStyle: 'objectStorage.pathStyle',
  registryBucket: "the registry's bucket",
  checksums: "the registry's checksum setting for GitLab 19",
  proxy: 'the proxy',
} as const;

const PLACEHOLDERS = { accessKey: '<accessKey>', secretKey: '<secretKey>', 'bucket.registry': '<bucket>' };

/** `stated` is what the instance says. It beats the keys of the credentials Secret, which give the rest. */
export function documentOf(format: Format, stated: StorageFacts): StorageDocument {
  const templateFor = (facts: StorageFacts) => compose(format, facts, templateWriter(facts));
  const from: StorageDocument['compose'] = (keys) =>
    compose(format, stated, valueWriter({ ...keys, ...statedKeys(stated) }));
  return {
    format,
    stated: { ...stated },
    keyless: stated.keyless ?? false,
    registryBucket: stated.registryBucket,
    compose: from,
    template: () => templateFor(stated),
    skeleton: () => from(PLACEHOLDERS),
    // Only some servers refuse the checksums.
    dispensable: [STATED_FIELDS.checksums],
    changesSince(recorded) {
      const earlier = record.safeParse(recorded).data;
      if (!earlier) return ['the kind of storage'];
      // A change that cannot show in the document is none.
      if (templateFor(earlier) === templateFor(stated)) return [];
      return record
        .keyof()
        .options.filter((fact) => earlier[fact] !== stated[fact])
        .map((fact) => STATED_FIELDS[fact]);
    },
  };
}
