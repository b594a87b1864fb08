import type { Cluster } from './clusters';
import type { JsonMap } from './json';
import type { OperatorName } from './schema/cluster';

/** What a closed network changes about an operator. Whatever it leaves alone is `undefined`. */
export interface Closed {
  /** Its image in the mirror, without the tag. */
  readonly repository: string | undefined;
  readonly tag: string;
  readonly pullSecrets: readonly { readonly name: string }[] | undefined;
  readonly proxy: readonly { readonly name: string; readonly value: string }[] | undefined;
}

/** An operator that our objects need, and how to install it. */
export interface Operator {
  /** What `fleet.yaml` and the facts call it. */
  readonly name: OperatorName;
  readonly title: string;
  /** The API group that it serves. */
  readonly group: string;
  readonly version: string;
  /** Where its chart is numbered apart from it. */
  readonly chartVersion?: string;
  /** It serves only the namespace in which it runs. */
  readonly perNamespace?: boolean;
  readonly repository: string;
  readonly chart: string;
  readonly values?: (cluster: Cluster, namespace: string) => JsonMap;
  /** Where its own instructions install it. Network policies let it in from there, unless the fleet installs it. */
  readonly usualNamespace: string;
  /** The image that its chart runs at a version, with registry and tag. */
  readonly image: (version: string) => string;
  /** An image that it adds to a backend's pods, and that `closedValues` moves with its own. */
  readonly sidecar?: string;
  /** Its chart's values on a closed network. An operator that never leaves the cluster takes no proxy. */
  readonly closedValues: (closed: Closed) => JsonMap;
  /** Its chart has cert-manager issue its certificates. */
  readonly needsCertManager?: boolean;
  /** What runs beside it and serves an API group of its own. Each is installed only where that is used. */
  readonly plugins?: readonly Operator[];
  /** Absent where OLM has no package, or one too old for the objects that we emit. */
  readonly olm?: {
    readonly package: string;
    readonly certified?: string;
    /** The Subscription's name, where that is not the package's. */
    readonly subscription?: string;
    readonly channel?: string;
  };
}
