import * as z from 'zod';
import { external, identifier, sslMode } from './backends';
import { optional } from './common';

const database = z.strictObject({
  managed: optional(z.boolean(), "Keep it in the instance's managed PostgreSQL. Default: false."),
  enabled: optional(
    z.boolean(),
    'With false it is set up but not used, so that the existing images can be imported. Default: true.',
  ),
  ...external(5432),
  database: optional(identifier, 'External: the database. Default: registry.'),
  username: optional(identifier, 'External: the role, which must own the database. Default: registry.'),
  sslMode: optional(sslMode, "External: libpq's `sslmode`. Default: prefer."),
});

export const registry = z.strictObject({
  redirect: optional(
    z.boolean(),
    "Send clients to object storage for an image's layers, so that pulls bypass the registry's pods. Default: true where the storage is known to be public; otherwise false.",
  ),
  database: optional(database, 'The metadata database, which holds the tags in place of the bucket.'),
});
