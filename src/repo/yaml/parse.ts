import { type Diagnostics, wholeFile } from '../../model/diagnostics';
import { getIn, isList, type Path, textAt } from '../../model/json';
import type { RawDocument } from '../../model/validate';
import { LIMITS } from './limits';
import { Inspector, syntaxProblems } from './problems';
import { dataOf, sourceOf } from './source';
import { isCrowded, lazySyntaxOf, locationOf, syntaxOf } from './syntax';

/** The documents in a YAML file, with a `List` taken apart. A document with an error is reported and left out. */
export function parseYaml(file: string, text: string, diagnostics: Diagnostics): RawDocument[] {
  const documents = isCrowded(text) ? undefined : documentsOf(file, text, diagnostics);
  if (documents && documents.length <= LIMITS.documentsPerFile) return documents;
  const message = `this file has more than ${LIMITS.documentsPerFile} documents or ${LIMITS.tokensPerFile} YAML tokens`;
  diagnostics.error(wholeFile(file), message, 'Split it into several.');
  return [];
}

function documentsOf(file: string, text: string, diagnostics: Diagnostics): RawDocument[] {
  const syntax = syntaxOf(text);
  const lazySyntax = lazySyntaxOf(text);
  const inspector = new Inspector();
  const sourceAt = (index: number, prefix: Path) => ({
    ...sourceOf(file, lazySyntax, index, prefix),
    fileText: text,
  });
  return syntax.documents.flatMap((document, index) => {
    const runaway = document === syntax.documents.at(-1) ? syntax.runaway : undefined;
    const malformed = syntaxProblems(document, text, runaway);
    const problems = malformed.length > 0 ? malformed : inspector.problemsOf(document);
    for (const { offset, message, fix } of problems) {
      diagnostics.error(
        { source: { locate: () => locationOf(file, syntax, offset) }, path: [] },
        message,
        fix,
      );
    }
    if (problems.length > 0) return [];

    const data = dataOf(document);
    const items = textAt(data, 'kind')?.endsWith('List') ? getIn(data, 'items') : undefined;
    if (isList(items))
      return items.map((item, n) => ({
        data: item,
        source: sourceAt(index, ['items', n]),
      }));
    return data === null ? [] : [{ data, source: sourceAt(index, []) }];
  });
}
