import { type Path, toPath } from '../model/json';
import type { ChartGeneration } from '../model/versions';
import type { Outcome, ValueTest } from './outcome';

/** What a default may depend on. */
export interface DefaultContext {
  readonly name: string;
  readonly generation: ChartGeneration;
  text(key: Key): string | undefined;
}

export type Default = string | number | boolean | object | ((release: DefaultContext) => unknown);

export interface Traits {
  /** As the chart's `values.yaml` has it, so stating it changes nothing. */
  readonly listed?: Default;
  /** What the templates fall back on where the value is empty. */
  readonly implied?: Default;
  /** The chart versions that read the key, as a semver range. Unset, all do. */
  readonly charts?: string;
  /**
   * The guard takes the default for an unstated value, so to state it is no change. A finding's id then shows the
   * default in place of "(unset)", so marking a further key changes ids that users may have accepted.
   */
  readonly isAssumed?: true;
  /** What changing it does. The first whose test holds decides. */
  readonly changes?: readonly { readonly outcome: Outcome; readonly when?: ValueTest }[];
}

/** One value of the chart. */
export class Key {
  readonly segments: Path;

  constructor(
    readonly path: string,
    readonly traits: Traits = {},
  ) {
    this.segments = toPath(path);
  }

  /** The field under which an instance states it. */
  get field(): string {
    return `helm.values.${this.path}`;
  }

  /** An entry of a map whose names are the user's to choose, such as an annotation. */
  entry(...names: string[]): Path {
    return [...this.segments, ...names];
  }
}

export type Children = { readonly [name: string]: Declaration<object> | Children } & {
  readonly [Name in keyof Key]?: never;
};

/** A key before it has its place in a tree. */
export class Declaration<Below extends object> {
  constructor(
    readonly traits: Traits,
    readonly below: Below,
  ) {}

  inCharts(charts: string): Declaration<Below> {
    return new Declaration({ ...this.traits, charts }, this.below);
  }

  assumed(): Declaration<Below> {
    return new Declaration({ ...this.traits, isAssumed: true }, this.below);
  }

  onChange(outcome: Outcome, when?: ValueTest): Declaration<Below> {
    const changes = [...(this.traits.changes ?? []), { outcome, when }];
    return new Declaration({ ...this.traits, changes }, this.below);
  }

  with<Given extends Children>(below: Given): Declaration<Given> {
    return new Declaration(this.traits, below);
  }
}

/** A key for which we rely on no default. */
export const plain = new Declaration<object>({}, {});
export const listed = (value: Default) => new Declaration<object>({ listed: value }, {});
export const implied = (value: Default) => new Declaration<object>({ implied: value }, {});

/** A key whose members are the keys below it. */
export type Keys<Declared> = Key &
  (Declared extends Declaration<infer Below> ? Members<Below> : Members<Declared>);

export type Members<Declared> = { readonly [Name in keyof Declared]: Keys<Declared[Name]> };

/** Declares the key at `path` and those below it, which inherit its range of charts. */
export function keysAt<Declared extends Children | Declaration<object>>(
  path: string,
  declared: Declared,
  charts?: string,
): Keys<Declared> {
  const { traits, below } = declared instanceof Declaration ? declared : plain.with(declared);
  const key = new Key(path, { charts, ...traits });
  const members = Object.entries(below as Children).map(([name, child]) => [
    name,
    keysAt(`${path}.${name}`, child, key.traits.charts),
  ]);
  return Object.assign(key, Object.fromEntries(members)) as Keys<Declared>;
}

/** A key, and all that are declared below it. */
export const keysFrom = (key: Key): Key[] => [
  key,
  ...Object.values(key).flatMap((member) => (member instanceof Key ? keysFrom(member) : [])),
];

/** A Secret and the key in it, as the chart names them everywhere. */
export const secretReference = (key: string) => ({ secret: plain, key: implied(key) });

/** A switch whose default the guard assumes. */
export const toggle = (isOn: boolean) => listed(isOn).assumed();
