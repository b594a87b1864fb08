import { routesOf } from '../../chart/components';
import type { Key } from '../../chart/key';
import { INGRESS } from '../../chart/keys/routing';
import type { Draft } from '../../model/draft';

const PROVIDER = 'kubernetes.io/ingress.provider';

/** The chart would write a global annotation beside its own of that key, and Flux refuses a key given twice. */
export function annotateIngresses({ instance: { spec }, values, report }: Draft): void {
  const routes = routesOf(spec);
  const taken = new Map<Key, string>();
  for (const [name, text] of Object.entries(spec.ingress.annotations ?? {}).sort()) {
    const field = ['ingress', 'annotations', name];
    if (!routes.some(({ builtInAnnotations }) => Object.hasOwn(builtInAnnotations, name))) {
      values.copy(name === PROVIDER ? INGRESS.provider : INGRESS.annotations.entry(name), field);
      continue;
    }
    for (const route of routes) {
      const builtIn = route.builtInAnnotations[name];
      const kept = typeof builtIn === 'object' ? taken.get(builtIn) : builtIn;
      if (builtIn === undefined) {
        values.copy(route.ingress.annotations.entry(name), field);
      } else if (typeof builtIn === 'object' && kept === undefined) {
        values.copy(builtIn, field);
        taken.set(builtIn, text);
      } else if (kept !== text) {
        const message = `does not reach the ${route.field} Ingress, where the chart writes "${kept ?? ''}"`;
        const fix = "To set it for one Ingress, use that component's ingress.annotations in helm.values.";
        report('warning', field, message, fix);
      }
    }
  }
}
