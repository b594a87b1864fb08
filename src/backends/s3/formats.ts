import { type Destination, destinationOf } from '../../model/flows';
import { loginSections, option } from '../common/repository';

/** What is known of an S3 server. */
export interface StorageFacts {
  readonly endpoint?: string;
  readonly region?: string;
  readonly pathStyle?: boolean;
  readonly registryBucket?: string;
  /** Whether the registry may send an S3 clone the checksums that AWS takes. Many refuse them. */
  readonly checksums?: boolean;
  /** The URL of the proxy before the server. Unlike the others, s3cmd does not take it from the environment. */
  readonly proxy?: string;
  /** The pods have an identity of their own, so there are no keys. */
  readonly keyless?: boolean;
}

export type StorageKey = 'accessKey' | 'secretKey' | 'endpoint' | 'region' | 'bucket.registry';

export const DEFAULT_REGION = 'us-east-1';

export const awsHost = (region: string): string => `s3.${region}.amazonaws.com`;

/** Spells a document's values, either as they are or as a template that the cluster fills in. */
export interface Writer {
  /** As a YAML string. */
  yaml(key: StorageKey): string;
  /** As the value in an s3cmd file. */
  ini(key: StorageKey): string;
  /** As it is. */
  plain(key: StorageKey): string;
  /** The endpoint's host and port. */
  host(): string;
  ifSecure(then: string, otherwise: string): string;
  ifEndpoint(then: readonly string[], otherwise?: readonly string[]): readonly string[];
}

/** Writes the values that it is given. */
export function valueWriter(values: Readonly<Partial<Record<StorageKey, string>>>): Writer {
  const read = (key: StorageKey) => (values[key]?.trim() ?? '') || (key === 'region' ? DEFAULT_REGION : '');
  return {
    yaml: (key) => JSON.stringify(read(key)),
    // s3cmd strips one pair of quotes from around a value.
    ini: (key) => read(key).replace(/^".*"$/, '"$&"'),
    plain: read,
    host: () => read('endpoint').replace(/^https?:\/\/|\/$/g, ''),
    ifSecure: (then, otherwise) => (read('endpoint').startsWith('http://') ? otherwise : then),
    ifEndpoint: (then, otherwise = []) => (read('endpoint') ? then : otherwise),
  };
}

/** The stated facts, under the keys by which a Secret would give them. */
export const statedKeys = ({
  endpoint,
  region,
  registryBucket,
}: StorageFacts): Partial<Record<StorageKey, string>> => ({
  ...(endpoint === undefined ? {} : { endpoint }),
  ...(region === undefined ? {} : { region }),
  ...(registryBucket === undefined ? {} : { 'bucket.registry': registryBucket }),
});

const rails = (write: Writer, { pathStyle, keyless }: StorageFacts) => [
  'provider: AWS',
  `region: ${write.yaml('region')}`,
  ...(keyless
    ? ['use_iam_profile: true']
    : [`aws_access_key_id: ${write.yaml('accessKey')}`, `aws_secret_access_key: ${write.yaml('secretKey')}`]),
  ...write.ifEndpoint(
    [`endpoint: ${write.yaml('endpoint')}`, `path_style: ${pathStyle ?? true}`],
    pathStyle ? ['path_style: true'] : [],
  ),
];

const registry = (write: Writer, { pathStyle, keyless, checksums = true }: StorageFacts) => [
  's3:',
  `  bucket: ${write.yaml('bucket.registry')}`,
  `  region: ${write.yaml('region')}`,
  ...(keyless ? [] : [`  accesskey: ${write.yaml('accessKey')}`, `  secretkey: ${write.yaml('secretKey')}`]),
  '  v4auth: true',
  ...write.ifEndpoint(
    [
      `  regionendpoint: ${write.yaml('endpoint')}`,
      `  secure: ${write.ifSecure('true', 'false')}`,
      `  pathstyle: ${pathStyle ?? true}`,
      ...(checksums ? [] : ['  checksum_disabled: true']),
    ],
    pathStyle ? ['  pathstyle: true'] : [],
  ),
];

const throughProxy = ({ host = '', ports }: Destination) => [
  `proxy_host = ${host}`,
  `proxy_port = ${ports.join()}`,
];

const s3cmd = (write: Writer, { pathStyle = true, keyless, proxy }: StorageFacts) => [
  '[default]',
  ...(keyless ? [] : [`access_key = ${write.ini('accessKey')}`, `secret_key = ${write.ini('secretKey')}`]),
  `bucket_location = ${write.ini('region')}`,
  // S3 takes 10,000 parts, so s3cmd's own 15 MB would cap a backup at 150 GB.
  'multipart_chunk_size_mb = 128',
  ...(proxy === undefined ? [] : throughProxy(destinationOf(proxy))),
  ...write.ifEndpoint([
    `host_base = ${write.host()}`,
    `host_bucket = ${pathStyle ? '' : '%(bucket)s.'}${write.host()}`,
    `use_https = ${write.ifSecure('True', 'False')}`,
  ]),
];

const repository = (write: Writer) =>
  loginSections([
    option('s3-key', write.plain('accessKey')),
    option('s3-key-secret', write.plain('secretKey')),
    option('s3-region', write.plain('region')),
    ...write.ifEndpoint(
      [option('s3-endpoint', write.plain('endpoint'))],
      [option('s3-endpoint', awsHost(write.plain('region')))],
    ),
  ]);

const FORMATS = { rails, registry, s3cmd, repository };

/** One of the documents through which the chart, or PostgreSQL's archive, learns of S3. */
export type Format = keyof typeof FORMATS;

export const compose = (format: Format, stated: StorageFacts, write: Writer): string =>
  `${FORMATS[format](write, stated).join('\n')}\n`;
