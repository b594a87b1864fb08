import { join } from 'node:path';
import { stringify } from 'yaml';
import { isObjectFile } from '../../src/render/output/tree';
import { groupOf } from '../../src/model/resource';
import { CLOSED } from '../../test/support/closed';
import { output, tempFolder } from '../../test/support/folder';
import { GEO } from '../../test/support/geo';
import { SHAPES } from '../../test/support/shapes';
import {
  COMBINATIONS,
  recent,
  releasesIn,
  SYNCS,
  synthOn,
  TARGETS,
  valuesOf,
} from '../../test/support/targets';
import { dryRun, parseStream } from './cluster';

const chart = { repository: 'oci://registry.example.com/charts', secret: 'login' };
const CLUSTERS = [
  ...COMBINATIONS,
  ['locked-down Flux', { flux: { lockdown: true }, operators: 'helm', chart, source: { path: 'gitlab' } }],
];

const more = { monitoring: { enabled: true }, access: { groups: ['team'] } };
const labels = { 'sharding.fluxcd.io/key': 'one' };
const { postgres, redis } = SHAPES.external('gone');
const secrets = { store: { name: 'vault', keyPrefix: 'acme/' }, railsSecret: 'acme-rails-secret' };
const DOCUMENTS = [
  recent({ ...SHAPES.ha('acme'), ...more }),
  recent({ ...SHAPES.cnpg(), ...more }, { name: 'cnpg' }),
  recent({ ...SHAPES.cnpg(), ...more, ...CLOSED }, { name: 'closed-cnpg' }),
  recent({ ...SHAPES.ha('closed'), ...more, ...CLOSED }, { name: 'closed' }),
  recent(
    { suspend: true, images: { pullSecret: 'its-own' } },
    { name: 'suspended', namespace: 'acme', labels },
  ),
  recent({ ...SHAPES.external('dr'), ...GEO.fields.secondary, edition: 'ee', secrets }, { name: 'dr' }),
  recent({ ...SHAPES.existing('gone'), postgres, redis, retired: true }, { name: 'gone' }),
];

// Operators follow these.
const defaults = { images: CLOSED.images, proxy: CLOSED.proxy };

const fleets = CLUSTERS.map(([title, cluster]) => [
  title,
  synthOn({ ...cluster, defaults }, DOCUMENTS),
  cluster,
]);

const idOf = ({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`;

test('the API server accepts every object of every combination', () => {
  const texts = new Set(
    fleets.flatMap(([, { files }]) =>
      [...files].filter(([path]) => isObjectFile(path)).map(([, text]) => text),
    ),
  );
  const { status, stdout, stderr } = dryRun([...texts].join('---\n'));
  // The API server dislikes the form of Argo CD's own finalizer.
  const complaints = stderr.replace(/^Warning: .*"resources-finalizer\.argocd\.argoproj\.io".*\n/, '');
  expect({ status, complaints }).toEqual({ status: 0, complaints: '' });
  expect(stdout.trim().split('\n')).toHaveLength(texts.size);
});

/** What a folder applies, and what its Kustomizations and Applications apply in turn, each with its applier. */
function applied(repository, path, by) {
  return parseStream(output('kustomize', ['build', join(repository, path)])).flatMap((object) => {
    const next = object.kind === 'Kustomization' ? object.spec.path : object.spec?.source?.path;
    return [{ object, by }, ...(next ? applied(repository, next, object) : [])];
  });
}

function expectAdmitted({ object, by }, { one }) {
  const projectOf = ({ spec }) => one('AppProject', spec.project).spec;
  if (object.kind === 'Application') {
    const { sourceRepos, destinations } = projectOf(object);
    expect(sourceRepos).toContain(object.spec.source.repoURL);
    expect(destinations).toEqual([object.spec.destination]);
  }
  if (by?.kind !== 'Application') return;
  expect(object.metadata.namespace).toBe(by.spec.destination.namespace);
  const kind = { group: groupOf(object), kind: object.kind };
  expect(projectOf(by).namespaceResourceWhitelist ?? [kind]).toContainEqual(kind);
}

test.each(fleets)('%s: the root reaches every object, within its project', (_, fleet, { source }) => {
  const dist = join(source?.path ?? '', 'dist');
  const repository = tempFolder(
    Object.fromEntries([...fleet.files].map(([path, text]) => [join(dist, path), text])),
  );
  const reached = applied(repository, join(dist, 'main'));
  expect([...new Set(reached.map(({ object }) => idOf(object)))].sort()).toEqual(
    fleet.objects.map(idOf).sort(),
  );
  for (const each of reached) expectAdmitted(each, fleet);
  const awaited = fleet.all('Kustomization').flatMap(({ spec }) => spec.dependsOn ?? []);
  for (const { name } of awaited) expect(fleet.one('Kustomization', name)).toBeDefined();
});

test.each(TARGETS)('%s: a null in the values survives the API server', (_, cluster) => {
  const [release] = releasesIn(synthOn(cluster, [recent({ helm: { values: { limits: { cpu: null } } } })]));
  const { stdout } = dryRun(stringify(release, { version: '1.1' }), '-o', 'json');
  expect(valuesOf(JSON.parse(stdout)).limits).toEqual({ cpu: null });
});

test('it would refuse an Application with a field that Argo CD does not have', () => {
  const text = synthOn(SYNCS.argocd).files.get('main/acme/acme/application-acme.gitlab.yaml');
  expect(dryRun(text.replace('selfHeal', 'selfheal')).stderr).toContain('selfheal');
});
