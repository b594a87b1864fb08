import type { Destination } from '../model/flows';
import type { Instance } from '../model/instance';
import type { JsonMap } from '../model/json';
import type { Settings } from '../model/settings';
import type { Composition } from '../model/storage-document';

/** The instance's object store, as another backend sees it. */
export interface Buckets {
  /** How a program other than GitLab reaches the bucket of this name. */
  access(spec: Settings, bucket: string): BucketAccess;
  /** That bucket for pgBackRest, which archives a PostgreSQL. It is asked only where `access` has a login. */
  repository(instance: Instance, bucket: string): Repository | Obstacle;
  destinations(spec: Settings): Destination[];
}

/** Why a program cannot reach a bucket, as the end of a sentence about it. `fix` has no full stop. */
export interface Obstacle {
  readonly obstacle: string;
  readonly fix: string;
}

export interface Repository {
  readonly type: string;
  /** What that type calls a bucket. */
  readonly bucketField: string;
  /** The other fields that the type must have. */
  readonly server: Readonly<Record<string, string>>;
  /** Without the repository's prefix. */
  readonly options: Readonly<Record<string, string>>;
  /** The file among its configuration that holds the keys, and the options which that sets. An identity has none. */
  readonly login: (Composition & { readonly file: string; readonly sets: readonly string[] }) | undefined;
}

export interface BucketAccess {
  /** As the store's own tools spell it. `undefined` where only a Secret holds a part of it. */
  readonly url: string | undefined;
  /** The server, where the instance states one. */
  readonly endpoint: string | undefined;
  /** `undefined` where the credentials are only in documents of the user's own. */
  readonly login: StorageLogin | undefined;
  readonly archiver: Archiver;
  readonly runnerCache: RunnerCache;
}

export type StorageLogin =
  /** Whoever reads the keys must ask for them, with `needUserSecret`. */
  | { readonly by: 'keys'; readonly secret: string; readonly keys: readonly string[] }
  | {
      readonly by: 'identity';
      /** For the service account of the pods. */
      readonly annotations: Readonly<Record<string, string>>;
      readonly podLabels: Readonly<Record<string, string>>;
    };

/** That bucket as GitLab Runner's cache. `files` and `variables` count only for a login by keys. */
export interface RunnerCache {
  readonly type: string;
  /** The table `[runners.cache.<type>]` of config.toml. */
  readonly settings: Readonly<Record<string, string | boolean | undefined>>;
  /** The keys of the credentials Secret, by the file in which the runner's chart looks for each. */
  readonly files: Readonly<Record<string, string>>;
  /** Those for which it has no file, by the variable that takes each. */
  readonly variables: Readonly<Record<string, { readonly key: string; readonly optional?: boolean }>>;
}

/** That login for Barman Cloud, which archives a PostgreSQL, and has a section of its configuration for each store. */
export interface Archiver {
  readonly credentials: JsonMap;
  /** For the store's client library. */
  readonly env: readonly { readonly name: string; readonly value?: string; readonly valueFrom?: JsonMap }[];
}
