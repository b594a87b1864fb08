import { k8s } from '../../backends/common/k8s';
import { BEFORE_SEALING } from '../../model/catalog';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { sealedPath } from '../../model/instance';
import { manifestOf, type Resource } from '../../model/resource';
import { isKeyless, isLocal, isSource, isUnread, type SecretNeed } from '../../model/secret-needs';
import { referencedSecrets } from './references';
import { fixFor, problemOf } from './seal-problems';
import { keysToSeal } from './sealed-keys';
import { normalized } from './sealed-file';

/** The Secrets that can be sealed. */
export const sealable = (needs: readonly SecretNeed[], values: FinalValues): SecretNeed[] =>
  [...needs, ...referencedSecrets(values, needs)].filter(
    (need) => (need.madeBy === 'user' || need.madeBy === 'fleet') && !isKeyless(need) && !isLocal(need),
  );

/** The rest may just as well reach the namespace in another way, as a certificate often does. */
export const mustBeSealed = (need: SecretNeed): boolean =>
  need.madeBy !== 'user' || (need.delivered && !isUnread(need));

/** Secrets that `secrets seal` has encrypted. Their text is copied; no key is needed. */
export function sops(draft: Draft, needs: readonly SecretNeed[], values: FinalValues): Resource[] {
  const { instance, report } = draft;
  const { sealed, namespace } = instance;
  if (!sealed) {
    const fix = 'Use a Fleet as the app, or set the provider to existing.';
    report('error', 'secrets.provider', 'a plain cdk8s App cannot emit encrypted files', fix);
    return [];
  }
  const all = sealable(needs, values);
  // The chart's hook adds keys to the Rails Secret, which each sync would take out again.
  const railsKeys = keysToSeal(instance, values, 'railsSecret').name;
  const sealedSecret = ({ name }: SecretNeed, ciphertext: string): Resource => {
    const manifest = manifestOf(k8s.KubeSecret, { metadata: draft.metadata(name) });
    // Retained databases need these, and so may another instance in the namespace.
    return { manifest, ciphertext, placement: 'secrets', retained: true, createOnly: name === railsKeys };
  };
  if (sealed === BEFORE_SEALING) return all.map((need) => sealedSecret(need, ''));
  const lacksInput = all.some(
    (need) => need.madeBy === 'user' && mustBeSealed(need) && !sealed.has(sealedPath(instance, need.name)),
  );
  return all.flatMap((need) => {
    const path = sealedPath(instance, need.name);
    const saved = sealed.get(path);
    if (saved === undefined && !mustBeSealed(need)) return [];
    const text = saved && normalized(saved);
    const problem = problemOf(text, need, namespace, isSource(need, needs));
    const isUsable = !problem || problem.state === 'dated';
    if (problem)
      report(
        isUsable ? 'warning' : 'error',
        need.field,
        `secrets/${path} ${problem.message}`,
        fixFor(problem, need, instance, lacksInput),
      );
    return sealedSecret(need, isUsable ? (text ?? '') : '');
  });
}
