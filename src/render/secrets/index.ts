import { k8s } from '../../backends/common/k8s';
import type { FinalValues } from '../../model/chart-values';
import type { Draft, Part } from '../../model/draft';
import { manifestOf, type Resource } from '../../model/resource';
import { type ComposedSecret, isKeyless, type SecretNeed } from '../../model/secret-needs';
import { suppliedKeys } from './irreplaceable';
import { needsOf } from './listed';
import { SECRETS_PROVIDERS } from './providers';
import { sealedKeys } from './sealed-keys';
import { checkOneWriter } from './written';

/** The parts that follow from `spec.secrets`. */
export const SECRET_PARTS: readonly Part[] = [suppliedKeys];

/** Every Secret that a finished draft needs, and the objects through which its provider supplies them. */
export function provideSecrets(
  draft: Draft,
  values: FinalValues,
  own: readonly Resource[],
): { needs: SecretNeed[]; resources: Resource[] } {
  draft.secrets.push(...sealedKeys(draft.instance, values));
  const needs = needsOf(draft, values, own);
  const provided = SECRETS_PROVIDERS[draft.instance.spec.secrets.provider](draft, needs, values);
  const resources = [...provided, ...needs.filter(isKeyless).map((need) => plain(draft, need))];
  checkOneWriter(draft, own, { needs, resources });
  return { needs, resources };
}

/** A document with no credential in it, which is a Secret only because the chart reads nothing else. */
const plain = (draft: Draft, { name, keys, document }: ComposedSecret): Resource => ({
  manifest: manifestOf(k8s.KubeSecret, {
    metadata: draft.metadata(name),
    type: 'Opaque',
    stringData: { [keys[0]]: document.compose({}) },
  }),
  placement: 'secrets',
  // After a change to keys, pruning would delete what an ExternalSecret has just written under the same name.
  retained: true,
});
