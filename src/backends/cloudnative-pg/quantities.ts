import { amount, BINARY_UNITS, DECIMAL_UNITS } from '../../model/quantity';
import type { Settings } from '../../model/settings';

const BINARY = { step: 1024, suffixes: BINARY_UNITS };
const DECIMAL = { step: 1000, suffixes: DECIMAL_UNITS };

/** As Kubernetes writes it: a whole number with the largest suffix that allows one. */
function canonical(quantity: string): string {
  // Less than a thousandth counts as one.
  const thousandths = Math.round(amount(quantity) * 1000) || Math.ceil(amount(quantity));
  if (thousandths % 1000 !== 0) return `${thousandths}m`;
  const { step, suffixes } = quantity.endsWith('i') ? BINARY : DECIMAL;
  const whole = thousandths / 1000;
  const power = suffixes.filter((_, each) => whole >= step ** each && whole % step ** each === 0).length - 1;
  return whole === 0 ? '0' : `${whole / step ** power}${suffixes[power] ?? ''}`;
}

const inCanonicalForm = (amounts: Readonly<Record<string, unknown>> | undefined) =>
  amounts &&
  Object.fromEntries(Object.entries(amounts).map(([name, each]) => [name, canonical(String(each))]));

/** The operator's webhook rewrites `0.5` as `500m`, and Argo CD would then never find the Cluster in sync. */
export const serverResources = ({ postgres: { resources } }: Settings) =>
  resources && { requests: inCanonicalForm(resources.requests), limits: inCanonicalForm(resources.limits) };
