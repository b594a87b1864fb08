import { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { LayerName } from '../src/model/resource';
import { targetOf } from '../src/render/sync';
import { GitlabInstance } from './gitlab-instance';
import { Layer } from './layer';
import { resolveAlone } from './surroundings';

/** When a construct is applied. An instance stands for its release. */
interface Stage {
  readonly instance: IConstruct | undefined;
  readonly layer: LayerName;
}

const instancesIn = ({ node }: IConstruct): GitlabInstance[] =>
  node.findAll().filter((each) => each instanceof GitlabInstance);

/** None for what puts nothing into a cluster, such as a profile. */
function stagesOf(construct: IConstruct): Stage[] {
  const layer = Layer.around(construct);
  if (!layer) return instancesIn(construct).map((instance) => ({ instance, layer: 'release' }));
  const isEmpty = !construct.node.findAll().some((each) => ApiObject.isApiObject(each));
  return isEmpty ? [] : [{ instance: layer.node.scope, layer: layer.name }];
}

const waits = ({ instance, layer }: Stage, other: Stage): boolean =>
  instance instanceof GitlabInstance &&
  instance === other.instance &&
  targetOf(resolveAlone(instance, instance.declared).cluster).waitsFor(layer, other.layer);

/** The errors of dependencies under a Fleet that the order of layers does not fulfil, which is the only order there is. */
export function checkDependencies(fleet: IConstruct): string[] {
  const errors: string[] = [];
  for (const source of fleet.node.findAll()) {
    for (const target of source.node.dependencies) {
      // cdk8s makes a chart depend on the charts in it.
      if (Chart.isChart(target) && target.node.scopes.includes(source)) continue;
      if (stagesOf(source).every((stage) => stagesOf(target).every((other) => waits(stage, other)))) continue;
      errors.push(
        `cannot have ${source.node.path} wait for ${target.node.path}: an object waits only for the layers that its own instance applies earlier. Move one of them, or remove the dependency.`,
      );
    }
  }
  return errors;
}
