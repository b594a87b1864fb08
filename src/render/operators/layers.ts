import type { Instance } from '../../model/instance';
import { type JsonMap, merge } from '../../model/json';
import type { Resource } from '../../model/resource';
import { namespaceResource } from '../platform/namespace';
import type { Rendered } from '../render';
import { targetOf } from '../sync';
import { type ChartToInstall, stamped } from '../sync/target';
import { type Installation, installationsOf, OPERATORS_NAMESPACE } from './catalog';
import { closedValues } from './mirror-and-proxy';
import { operatorGroup, subscribe } from './olm';

/** Makes each cluster's operators as the first instance that needs them comes by. */
export class OperatorLayers {
  private readonly made = new Set<string>();

  newFor({ instance, facts }: Rendered): { layer: string; resources: Resource[] }[] {
    const { cluster } = instance;
    const target = targetOf(cluster);
    const once = (what: string, make: () => Resource[]): Resource[] => {
      if (this.made.has(`${cluster.name} ${what}`)) return [];
      this.made.add(`${cluster.name} ${what}`);
      return make().map((resource) => stamped(resource, target));
    };
    return installationsOf(instance, facts).map((installation) => {
      const { layer, namespace } = installation;
      const subscription = subscribe(cluster, installation);
      const sharesGroup = subscription !== undefined && namespace === OPERATORS_NAMESPACE;
      const resources = [
        ...(subscription && !sharesGroup
          ? []
          : once('Namespace', () => [namespaceResource(OPERATORS_NAMESPACE)])),
        ...(subscription ? [] : once('Setup', () => target.operatorSetup(cluster))),
        ...(sharesGroup ? once('OperatorGroup', () => [operatorGroup(namespace)]) : []),
        ...once(layer, () =>
          target.operator(cluster, installation, subscription ?? chartOf(instance, installation)),
        ),
      ];
      return { layer, resources };
    });
  }
}

function chartOf(instance: Instance, installation: Installation): ChartToInstall {
  const { cluster } = instance;
  const { operator, namespace } = installation;
  const { repository, chart, values, perNamespace } = operator;
  return {
    repository: cluster.spec.operatorCharts?.replace(/\/+$/, '') ?? repository,
    name: chart,
    // Flux keeps the records of all these releases in one namespace.
    releaseName: perNamespace ? `${chart}-${namespace}` : chart,
    values: merge(values?.(cluster, namespace), closedValues(instance, installation)) as JsonMap,
  };
}
