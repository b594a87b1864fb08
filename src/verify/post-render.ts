import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getIn, listAt, textAt } from '../model/json';
import { kustomize } from '../repo/charts/tools';
import { isHook } from '../review/guard/rendered/objects';
import { parseObjects } from './objects';

/** What Flux's helm-controller does to a chart's objects before it applies them. */
export interface PostRendering {
  readonly kustomizations: readonly object[];
  /** Whether hooks go through them: `combined` with the rest, `separate`, or `nohooks`. */
  readonly strategy: string;
}

/** Begins the error of a render that a post-renderer spoilt. */
export const POST_RENDERER_FAILS = 'fails in helm.postRenderers';

const LONGEST_REASON = 400;
const INPUT = 'helm-output.yaml';

const picked = (source: unknown, ...keys: string[]) =>
  Object.fromEntries(keys.map((key) => [key, getIn(source, [key])]));

/** Only what Flux passes on. Kustomize itself would also read files and URLs. */
export function postRenderingOf(release: unknown): PostRendering | undefined {
  const kustomizations = listAt(release, 'spec.postRenderers').map((renderer) => ({
    patches: listAt(renderer, 'kustomize.patches').map((patch) => picked(patch, 'patch', 'target')),
    images: listAt(renderer, 'kustomize.images').map((image) =>
      picked(image, 'name', 'newName', 'newTag', 'digest'),
    ),
  }));
  const strategy = textAt(release, 'spec.postRenderStrategy') ?? 'combined';
  return kustomizations.length > 0 ? { kustomizations, strategy } : undefined;
}

type Outcome = { stream: string; error?: undefined } | { stream?: undefined; error: string };

const documentsOf = (stream: string): string[] =>
  stream.split(/^---\n/m).filter((text) => text.trim() !== '');

const streamOf = (documents: readonly string[]): string => documents.map((text) => `---\n${text}`).join('');

const repeatsKey = (stream: string): boolean =>
  parseObjects(stream).some(({ repeatedKeys }) => repeatedKeys.length > 0);

async function kustomized(
  stream: string,
  { kustomizations }: PostRendering,
  scratch: string,
): Promise<Outcome> {
  for (const [index, kustomization] of kustomizations.entries()) {
    const folder = mkdtempSync(join(scratch, 'kustomize-'));
    writeFileSync(join(folder, INPUT), stream);
    writeFileSync(
      join(folder, 'kustomization.yaml'),
      JSON.stringify({ ...kustomization, resources: [INPUT] }),
    );
    const { ok, stdout, stderr } = await kustomize(folder);
    rmSync(folder, { recursive: true });
    if (!ok) {
      const reason = stderr.replace('Error: ', '').replaceAll(`${folder}/`, '').replace(/\s+/g, ' ').trim();
      return { error: `${POST_RENDERER_FAILS}[${index}]: ${reason.slice(0, LONGEST_REASON)}` };
    }
    if (stdout.trim() === '')
      return { error: `${POST_RENDERER_FAILS}[${index}]: kustomize printed no object` };
    stream = stdout;
  }
  return { stream: `---\n${stream}` };
}

/** Gives the output of `helm template` as it is after the post-renderers, with each object's `# Source`. */
export async function postRendered(
  stream: string,
  rendering: PostRendering,
  scratch: string,
): Promise<Outcome> {
  const described = (text: string) => {
    const objects = parseObjects(text);
    const names = objects.map(({ kind, name }) => `${kind} ${name}`);
    return { text, names, isHook: objects.some(isHook), source: /^# Source: .*/.exec(text)?.[0] };
  };
  const documents = documentsOf(stream).map(described);
  const sources = new Map(documents.flatMap(({ names, source }) => names.map((name) => [name, source])));
  const isApart = (document: (typeof documents)[number]) =>
    document.isHook && rendering.strategy !== 'combined';
  const textOf = (some: typeof documents) => streamOf(some.map(({ text }) => text));
  const [main, hooks] = [
    textOf(documents.filter((each) => !isApart(each))),
    textOf(documents.filter(isApart)),
  ];

  let result = '';
  for (const part of rendering.strategy === 'separate' && hooks ? [main, hooks] : [main]) {
    const outcome = await kustomized(part, rendering, scratch);
    // Kustomize cannot read a key that is given twice. The chart's own objects show which value caused it.
    if (outcome.error !== undefined) return repeatsKey(part) ? { stream } : outcome;
    // Kustomize drops the comments, which say what sub-chart an object is from.
    const restored = documentsOf(outcome.stream)
      .map(described)
      .map(({ text, names }) => `${sources.get(names[0] ?? '') ?? '# Source: '}\n${text}`);
    result += streamOf(restored);
  }
  return { stream: rendering.strategy === 'nohooks' ? result + hooks : result };
}
