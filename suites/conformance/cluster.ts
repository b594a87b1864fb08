import { dirname, join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import { output, readTree, run } from '../../test/support/folder';

export const kubectl = (args, input) => output('kubectl', args, { input });

export const parseStream = (text) =>
  parseAllDocuments(text, { version: '1.1' })
    .map((document) => document.toJS())
    .filter(Boolean);

/** A dry-run Namespace does not count, so those that a stream uses are really made. */
export function createNamespacesOf(stream) {
  const names = new Set(parseStream(stream).flatMap(({ metadata }) => metadata.namespace ?? []));
  const items = [...names].map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }));
  if (items.length > 0)
    kubectl(['apply', '--server-side', '-f', '-'], stringify({ apiVersion: 'v1', kind: 'List', items }));
}

/** What the API server makes of a YAML stream. */
export function dryRun(stream, ...more) {
  createNamespacesOf(stream);
  return run(
    'kubectl',
    ['apply', '--server-side', '--dry-run=server', '--validate=strict', '-f', '-', ...more],
    { input: stream },
  );
}

/** Every folder under `dist` that has a kustomization. */
export const kustomizeFolders = (dist) =>
  Object.keys(readTree(dist))
    .filter((path) => path.endsWith('/kustomization.yaml'))
    .map((path) => join(dist, dirname(path)));
