import { stringify } from 'yaml';
import { compare } from '../../test/review/compare';
import { instance } from '../../test/support/documents';
import { output } from '../../test/support/folder';
import { kubectl } from './cluster';

const namespace = 'grown';
const apply = (...items) =>
  kubectl(['apply', '-f', '-'], stringify({ apiVersion: 'v1', kind: 'List', items }));

/** A StatefulSet and its bound claim, labelled as the chart labels Gitaly's. */
function create(name, labels) {
  const metadata = { name, namespace, labels };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'gitaly', image: 'gitaly' }] } };
  const resources = { requests: { storage: '50Gi' } };
  apply(
    {
      apiVersion: 'apps/v1',
      kind: 'StatefulSet',
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata,
      spec: { accessModes: ['ReadWriteOnce'], storageClassName: namespace, resources },
    },
  );
  kubectl([
    '-n',
    namespace,
    'patch',
    'pvc',
    name,
    '--subresource=status',
    '-p',
    '{"status":{"phase":"Bound"}}',
  ]);
}

test("the commands for a grown Gitaly volume touch that release's claim and StatefulSet only", () => {
  apply(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: namespace },
      provisioner: 'example.com/disks',
      allowVolumeExpansion: true,
    },
  );
  create('own', { app: 'gitaly', release: 'acme' });
  create('neighbour', { app: 'gitaly', release: 'other' });
  create('virtual', { app: 'gitaly', release: 'acme', storage: 'second' });

  const sized = (size) => [instance({ gitaly: { storage: { size } } }, { namespace })];
  const [{ fix }] = compare(sized('50Gi'), sized('100Gi')).risks;
  const [, expand, remove] = fix.split('\n');
  output('sh', ['-c', expand]);
  // No garbage collector runs here to finish an orphaning delete.
  output('sh', ['-c', `${remove} --wait=false`]);

  const fieldOf = (kind, path) =>
    kubectl([
      '-n',
      namespace,
      'get',
      kind,
      '-o',
      `jsonpath={range .items[*]}{.metadata.name}={${path}} {end}`,
    ]);
  expect(fieldOf('pvc', '.spec.resources.requests.storage')).toBe('neighbour=50Gi own=100Gi virtual=50Gi ');
  expect(fieldOf('statefulset', '.metadata.finalizers[*]')).toBe('neighbour= own=orphan virtual= ');
});
