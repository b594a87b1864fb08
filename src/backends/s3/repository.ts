import { CRON, TOOLBOX } from '../../chart/components/toolbox';
import { Reader } from '../../chart/reader';
import type { Instance } from '../../model/instance';
import { IDENTITY_ANNOTATIONS } from '../../model/schema/object-storage';
import type { Repository } from '../bucket-access';
import { LOGIN } from '../common/repository';
import { KEYS } from './build';
import { documentOf } from './document';
import { awsHost, DEFAULT_REGION } from './formats';

/**
 * pgBackRest must be told where its role comes from. Pod Identity and the node's role both go without an annotation,
 * but only the first needs awscli for backups, so the archive signs in as backups do.
 */
function keyType(instance: Instance): string {
  if (IDENTITY_ANNOTATIONS.s3.key in (instance.spec.objectStorage?.identity?.annotations ?? {}))
    return 'web-id';
  const release = Reader.ofWritten(instance);
  const settings = [release.text(CRON.extraArgs), ...Object.values(release.map(TOOLBOX.extraEnv))];
  return settings.some((text) => typeof text === 'string' && /\bawscli\b/.test(text)) ? 'pod-id' : 'auto';
}

export function repository(instance: Instance, bucket: string): Repository {
  const { spec } = instance;
  const { identity, region, pathStyle = true } = spec.objectStorage ?? {};
  const endpoint = spec.objectStorage?.endpoint?.replace(/\/$/, '');
  const stated = { endpoint, region };
  return {
    type: 's3',
    bucketField: 'bucket',
    server: { endpoint: endpoint ?? awsHost(region ?? DEFAULT_REGION), region: region ?? DEFAULT_REGION },
    options: {
      // No certificate covers a host name that a bucket with a dot is part of.
      's3-uri-style': pathStyle || bucket.includes('.') ? 'path' : 'host',
      ...(identity && { 's3-key-type': keyType(instance) }),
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
