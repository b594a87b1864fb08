import {
  DEFAULT_REGION,
  statedKeys,
  type StorageFacts,
  type StorageKey,
  valueWriter,
  type Writer,
} from './formats';

/** `.key` fails on a missing key, which a credential should; `index` does not. */
const PIPELINES: Readonly<Record<StorageKey, string>> = {
  accessKey: '.accessKey | trim',
  secretKey: '.secretKey | trim',
  endpoint: 'index . "endpoint" | default "" | trim',
  region: `index . "region" | default "" | trim | default "${DEFAULT_REGION}"`,
  'bucket.registry': 'index . "bucket.registry" | trim',
};

/** Writes what is stated as it is, and the rest as Go templates over the keys of the credentials Secret. */
export function templateWriter(facts: StorageFacts): Writer {
  const stated = statedKeys(facts);
  const known = valueWriter(stated);
  const values: Pick<Writer, 'yaml' | 'ini' | 'plain'> = {
    plain: (key) => (key in stated ? known.plain(key) : `{{ ${PIPELINES[key]} }}`),
    yaml: (key) => (key in stated ? known.yaml(key) : `{{ ${PIPELINES[key]} | toJson }}`),
    ini: (key) =>
      key in stated ? known.ini(key) : `{{ regexReplaceAll \`^".*"$\` (${PIPELINES[key]}) \`"$0"\` }}`,
  };
  if ('endpoint' in stated) return { ...known, ...values };
  return {
    ...values,
    host: () => '{{ regexReplaceAll `^https?://|/$` $endpoint "" }}',
    ifSecure: (then, otherwise) =>
      `{{ if hasPrefix "http://" $endpoint }}${otherwise}{{ else }}${then}{{ end }}`,
    ifEndpoint: (then, otherwise = []) => [
      `{{- if $endpoint := ${PIPELINES.endpoint} }}`,
      ...then,
      ...(otherwise.length > 0 ? ['{{- else }}', ...otherwise] : []),
      '{{- end }}',
    ],
  };
}
