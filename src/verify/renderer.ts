import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { groupBy } from '../model/group-by';
import { digestOf } from '../repo/charts/cache';
import type { Chart } from '../repo/charts/chart';
import { withoutEndMark } from '../repo/charts/end-mark';
import { ChartStore } from '../repo/charts/store';
import { helm } from '../repo/charts/tools';
import { STAND_IN } from '../review/guard/rendered/objects';
import type { Input } from './input';
import { type ChartObject, parseObjects } from './objects';
import { postRendered } from './post-render';
import { holdsSecretValue, RenderCache } from './render-cache';

export interface RenderOptions {
  /** A folder of charts, unpacked or packaged. Without it they are pulled. */
  readonly charts?: string;
  /** The folder that keeps renders from one run to the next. Without it none is kept. */
  readonly cache?: string;
  readonly progress?: (done: number, total: number) => void;
}

/** The objects as `helm template` prints them, after the post-renderers, or else why there are none. */
export type Rendering = { readonly chart: Chart } & (
  | { readonly stream: string; readonly error?: undefined }
  | { readonly stream?: undefined; readonly error: string }
);

/** A rendering with its objects, of which a failed one has none. */
export type Parsed = Rendering & { readonly objects: readonly ChartObject[] };

const AT_ONCE = Math.min(availableParallelism(), 8);

function standInFor(targetPath: string): string {
  // An autoscaler's upper bound must not fall below its lower one.
  if (targetPath.endsWith('maxReplicas')) return '1000';
  return /([._]port|Port|[rR]eplicas)$/.test(targetPath) ? '1' : STAND_IN;
}

/** Flux reads a `targetPath` as Helm reads `--set`. */
export const standInsOf = ({ valuesFrom }: Input): string[] =>
  valuesFrom.flatMap(({ targetPath }) =>
    targetPath === undefined ? [] : `--set=${targetPath}=${standInFor(targetPath)}`,
  );

/** As `Promise.all`, but all have stopped before a failure lets the caller remove their files. */
export async function allStopped<Tasks extends readonly unknown[] | []>(
  tasks: Tasks,
): Promise<{ -readonly [At in keyof Tasks]: Awaited<Tasks[At]> }> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}

/** Renders releases with the real chart. */
export class Renderer {
  readonly cache: RenderCache;
  private readonly store: ChartStore;
  private count = 0;

  constructor(
    private readonly scratch: string,
    private readonly options: RenderOptions,
  ) {
    this.store = new ChartStore(scratch, options.charts);
    this.cache = new RenderCache(options.cache);
  }

  /** Throws `ChartUnavailable` where there is no chart to render. */
  async objectsOf(input: Input): Promise<Parsed> {
    const chart = await this.store.get(input.chart, input.repository);
    const outcome = await this.cache.remember(
      { chart, input, question: 'objects' },
      async () => {
        const { chart, ...made } = await this.render(input);
        return { ...made, objects: parseObjects(made.stream ?? '') };
      },
      // A failure may be the machine's, as a full disk is.
      ({ error, objects }) => error === undefined && !objects.some(holdsSecretValue),
    );
    return { chart, ...outcome };
  }

  /** As `objectsOf`, but always runs Helm. */
  async render(input: Input): Promise<Rendering> {
    const { name, namespace, values, postRendering } = input;
    const chart = await this.store.get(input.chart, input.repository);
    const { folder } = await chart.open();
    const file = join(this.scratch, `values-${this.count++}.json`);
    writeFileSync(file, JSON.stringify(values));
    const args = ['template', `--namespace=${namespace}`, `--values=${file}`, ...standInsOf(input)];
    const { ok, stdout, stderr } = await helm([...args, '--', name, folder], this.scratch);
    rmSync(file);
    if (!ok) return { chart, error: stderr };
    const stream = withoutEndMark(stdout);
    return {
      chart,
      ...(postRendering ? await postRendered(stream, postRendering, this.scratch) : { stream }),
    };
  }

  /**
   * Calls `work` once for each group of items with the same input, a few groups at a time. Nothing is kept from
   * one to the next, since a large fleet's objects would not fit in memory.
   */
  async forEachInput<Item>(
    items: readonly Item[],
    input: (item: Item) => unknown,
    work: (group: readonly [Item, ...Item[]], hasSpareCore: boolean) => Promise<void>,
  ): Promise<void> {
    const waiting = groupBy(items, (item) => digestOf(JSON.stringify(input(item)))).reverse();
    const total = waiting.length;
    let done = 0;
    const worker = async () => {
      try {
        for (let group = waiting.pop(); group; group = waiting.pop()) {
          await work(group, 2 * total <= AT_ONCE);
          this.options.progress?.(++done, total);
        }
      } finally {
        waiting.length = 0;
      }
    };
    this.options.progress?.(0, total);
    await allStopped(Array.from({ length: AT_ONCE }, worker));
  }
}

export async function withRenderer(
  options: RenderOptions,
  use: (renderer: Renderer) => Promise<void>,
): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'gitlab-fleet-'));
  try {
    await use(new Renderer(scratch, options));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
