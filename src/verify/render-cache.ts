import { readFileSync } from 'node:fs';
import { fieldsOf, mayBeCredential } from '../model/credentials';
import { Cache, digestOf } from '../repo/charts/cache';
import type { Chart } from '../repo/charts/chart';
import { versionOf } from '../repo/charts/tools';
import type { Input } from './input';
import { type ChartObject, entriesAt } from './objects';

/** Some sub-charts make up a key or a password as they render. */
export const holdsSecretValue = (object: ChartObject): boolean =>
  object.kind === 'Secret' &&
  ['data', 'stringData'].some((path) => entriesAt(object.manifest, path).some(([, value]) => Boolean(value)));

interface Query {
  readonly chart: Chart;
  /** None for a question about the chart alone. */
  readonly input?: Input;
  /** Names the answer, with all that it depends on beside the chart and the input. */
  readonly question: unknown;
}

/** Answers that take a render or a reading of the chart, kept from one run to the next. */
export class RenderCache {
  private readonly cache?: Cache;
  private readonly versions = new Map<string, Promise<string | undefined>>();
  private code?: string;

  /** Without a folder it keeps nothing. */
  constructor(folder: string | undefined) {
    this.cache = folder === undefined ? undefined : new Cache(folder);
  }

  async remember<Answer extends object>(
    query: Query,
    find: () => Promise<Answer>,
    mayKeep: (answer: Answer) => boolean = () => true,
  ): Promise<Answer> {
    const key = this.cache && (await this.keyOf(query));
    if (key === undefined) return find();
    const known = this.cache?.get(key) as Answer | undefined;
    if (known) return known;
    const answer = await find();
    if (mayKeep(answer)) this.cache?.set(key, answer);
    return answer;
  }

  /** None where nothing may be kept. The chart counts by its bytes, and not by where it came from. */
  private async keyOf({ chart, input, question }: Query) {
    const { repository, ...release }: Partial<Input> = input ?? {};
    // A baseline's values have passed no check of ours.
    if (fieldsOf(release).some(mayBeCredential)) return undefined;
    const programs = ['helm', ...(release.postRendering ? ['kustomize'] : [])].map((name) =>
      this.version(name),
    );
    // The command is one bundle, so this file is all of our code and its libraries.
    this.code ??= digestOf(readFileSync(__filename));
    const versions = await Promise.all(programs);
    if (versions.includes(undefined)) return undefined;
    return digestOf(JSON.stringify([this.code, process.version, versions, chart.digest, release, question]));
  }

  private version(program: string): Promise<string | undefined> {
    const version = this.versions.get(program) ?? versionOf(program);
    this.versions.set(program, version);
    return version;
  }
}
