import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { preProcessFile } from 'typescript';
import { PROJECT } from '../support/folder';

const FILES = ['src', 'constructs']
  .flatMap((folder) => readdirSync(join(PROJECT, folder), { recursive: true, withFileTypes: true }))
  .filter(({ name }) => name.endsWith('.ts'))
  .map(({ parentPath, name }) => relative(PROJECT, join(parentPath, name)));

/** The project's own files that a file imports, for types too. */
const importsOf = (file) =>
  preProcessFile(readFileSync(join(PROJECT, file), 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, '')))
    .flatMap((path) => [`${path}.ts`, `${path}/index.ts`].filter((each) => FILES.includes(each)));

function circlesIn(files, follow) {
  const [done, circles] = [new Set(), []];
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' -> '));
    else if (!done.has(file)) {
      for (const next of follow(file)) visit(next, [...trail, file]);
      done.add(file);
    }
  };
  for (const file of files) visit(file, []);
  return circles;
}

test('no file imports itself by way of others', () => {
  expect(circlesIn(FILES, importsOf)).toEqual([]);
});

test('a circle would be found', () => {
  const withCircle = (file) => (file === 'src/model/json.ts' ? ['src/render/build.ts'] : importsOf(file));
  expect(circlesIn(FILES, withCircle)).not.toEqual([]);
});
