import { isDeepStrictEqual } from 'node:util';
import type { Declared } from '../../model/declared';
import { type Catalog, catalogOf, usable, type VersionMap } from '../../model/catalog';
import { Diagnostics, formatLocation, Refusal } from '../../model/diagnostics';
import type { SyncPlan } from '../../model/version-sync';
import { editFiles } from './files';
import { textBehind } from './unchanged';
import { editYaml } from './yaml';
import { conclude } from '../load';
import { parseYaml } from '../yaml/parse';
import { readInputs } from '../read-inputs';
import { withEntries } from './version-entries';

/** The instances need not resolve: one may well be waiting for a version that the map lacks. */
export function openVersionMap(
  root: string,
  declared: readonly Declared[],
): { catalog: Catalog; map: VersionMap } {
  const diagnostics = new Diagnostics();
  const catalog = catalogOf(readInputs(root, declared, diagnostics), diagnostics);
  const map = usable(catalog.versionMap);
  conclude(diagnostics);
  if (map) return { catalog, map };
  throw new Refusal(
    'There is no version map. Add a GitlabVersionMap named default, with "versions: {}", under profiles/.',
  );
}

/** Writes the plan into the map's file, once the new text is known to say exactly that. */
export function writeVersionMap(root: string, { map, added, newerCharts, aliases }: SyncPlan): boolean {
  const fields = [
    ...newerCharts
      .filter(({ updated }) => updated)
      .map(({ gitlab, chart }) => [['versions', gitlab, 'chartVersion'], chart] as const),
    ...aliases.filter(({ asked }) => asked).map(({ name, to }) => [['aliases', name], to] as const),
  ];
  if (added.length + fields.length === 0) return false;
  const resource = map.source.locate([]);
  const byHand = (why: string) =>
    new Refusal(
      `${formatLocation(resource)}: the version map ${why}. Edit it by hand; --dry-run shows what to add.`,
    );
  if (map.source.typedText === undefined) throw byHand('is declared in code');

  const saved = textBehind(root, map.source);
  const [, bom = '', before = ''] = /^(\uFEFF?)(.*)$/s.exec(saved) ?? [];
  const after = fields.reduce(
    (text, [path, value]) => editYaml(text, [{ resource, path: ['spec', ...path], value }]),
    withEntries(before, added),
  );
  const diagnostics = new Diagnostics();
  const reread = catalogOf(
    { documents: parseYaml(resource.file, after, diagnostics) },
    diagnostics,
  ).versionMap;
  if (!isDeepStrictEqual(usable(reread)?.value.spec.versions, map.value.spec.versions))
    throw byHand('is written in a way that cannot be edited safely');
  editFiles(root, [{ file: resource.file, content: bom + after }], () => saved);
  return true;
}
