import type { Instance } from '../../model/instance';
import { IDENTITY_ANNOTATIONS } from '../../model/schema/object-storage';
import type { Repository } from '../bucket-access';
import { LOGIN } from '../common/repository';
import { KEYS } from './build';
import { documentOf } from './document';
import { awsHost, DEFAULT_REGION } from './formats';

export function repository({ spec }: Instance, bucket: string): Repository {
  const { identity, region, pathStyle = true } = spec.objectStorage ?? {};
  const endpoint = spec.objectStorage?.endpoint?.replace(/\/$/, '');
  const stated = { endpoint, region };
  const hasRole = IDENTITY_ANNOTATIONS.s3.key in (identity?.annotations ?? {});
  return {
    type: 's3',
    bucketField: 'bucket',
    server: { endpoint: endpoint ?? awsHost(region ?? DEFAULT_REGION), region: region ?? DEFAULT_REGION },
    options: {
      // No certificate covers a host name that a bucket with a dot is part of.
      's3-uri-style': pathStyle || bucket.includes('.') ? 'path' : 'host',
      ...(identity && { 's3-key-type': hasRole ? 'web-id' : 'pod-id' }),
    },
    login: identity
      ? undefined
      : {
          file: LOGIN.key,
          sets: ['s3-key', 's3-key-secret'],
          document: documentOf(LOGIN.format, stated),
          keys: KEYS,
          optionalKeys: (['endpoint', 'region'] as const).filter((fact) => !stated[fact]),
        },
  };
}
