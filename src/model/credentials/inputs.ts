// Refuses a credential that is written out in an input.
import type { Diagnostics } from '../diagnostics';
import { getIn, keysOf, listAt, type Path, startsWith, textAt } from '../json';
import type { RawDocument } from '../validate';
import { certaintyByForm, certaintyByKey, type Field, fieldsOf } from '.';

/** Wherever an instance, a profile or `fleet.yaml` can hold an instance's fields. */
const specPathsOf = (data: unknown): Path[] => [
  ['spec'],
  ['spec', 'defaults'],
  ...keysOf(getIn(data, 'clusters')).map((cluster) => ['clusters', cluster, 'defaults']),
];

const valuesPathsOf = (data: unknown): Path[] => [
  ...specPathsOf(data).map((spec) => [...spec, 'helm', 'values']),
  ...keysOf(getIn(data, 'spec.versions')).map((version) => ['spec', 'versions', version, 'values']),
];

/** What patches write into the chart's values. Elsewhere `password` often names a key or a kind. */
const patchedValuesPathsOf = (data: unknown): Path[] =>
  specPathsOf(data).flatMap((spec) =>
    listAt(data, [...spec, 'patches']).flatMap((_, index) => {
      const operations = [...spec, 'patches', index, 'patch'];
      return listAt(data, operations).flatMap((operation, step) =>
        /\/values(Object)?(\/|$)/.test(textAt(operation, 'path') ?? '')
          ? [[...operations, step, 'value']]
          : [],
      );
    }),
  );

const manifestPathsOf = (data: unknown): Path[] =>
  specPathsOf(data).flatMap((spec) =>
    keysOf(getIn(data, [...spec, 'objects'])).map((key) => [...spec, 'objects', key, 'manifest']),
  );

/** In an object, such a key may also hold ciphertext, a template, or the name of a Secret's key. */
const isLiteral = ({ path, value }: Field): boolean =>
  !/^encryptedData$|(Ref|[kK]eys)$/.test(String(path.at(-2))) && !String(value).includes('{{');

/** Deeper in an object, a Secret with no content is only a reference to one. */
const isSecret = ({ path, value }: Field, start: Path): boolean =>
  textAt(value, 'kind') === 'Secret' &&
  (path === start || (getIn(value, 'data') ?? getIn(value, 'stringData')) !== undefined);

/** Looks at the document as written, because a value that is overridden or unused is in git all the same. */
export function refuseLiteralCredentials({ data, source }: RawDocument, diagnostics: Diagnostics): void {
  const refuse = (path: Path, message: string, fix: string) => {
    diagnostics.error({ source, path }, message, `${fix} If it was ever committed, change it.`);
  };
  const [manifests, values] = [
    manifestPathsOf(data),
    [...valuesPathsOf(data), ...patchedValuesPathsOf(data)],
  ];
  for (const start of manifests)
    for (const { path } of fieldsOf(data, start).filter((field) => isSecret(field, start))) {
      const fix = 'Name it in secrets.extra, and the secrets provider delivers it.';
      refuse([...path, 'kind'], 'a plaintext Secret must not be in the repository', fix);
    }
  for (const field of fieldsOf(data)) {
    const isIn = (starts: readonly Path[]) => starts.some((start) => startsWith(field.path, start));
    const keyTells = isIn(manifests) ? isLiteral(field) : isIn(values);
    if (certaintyByForm(field) !== 'certain' && !(keyTells && certaintyByKey(field) === 'certain')) continue;
    const fix = isIn(manifests)
      ? 'Put it in a Secret, name that in secrets.extra and refer to it.'
      : 'Put it in a Secret and refer to that: by {secret, key}, extraEnvFrom or helm.valuesFrom.';
    refuse(field.path, 'is a literal credential', fix);
  }
}
