/** Kubernetes' grammar of a quantity that is not negative: a number, and then a unit or an exponent. */
export const QUANTITY = /^\+?(\d+(?:\.\d*)?|\.\d+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?\d+)?$/;

/** The quantities that make sense for a volume. */
export const VOLUME_SIZE = /^(?=.*[1-9])\d+(\.\d+)?[MGTP]i?$/;

export const DECIMAL_UNITS = ['', 'k', 'M', 'G', 'T', 'P', 'E'];
export const BINARY_UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const FRACTIONS = ['', 'm', 'u', 'n'];

/** The number that a quantity stands for: bytes for `50Gi`, and a half for `500m`. `NaN` for anything else. */
export function amount(quantity: string): number {
  const [, digits = 'NaN', unit = ''] = QUANTITY.exec(quantity) ?? [];
  if (BINARY_UNITS.includes(unit)) return Number(digits) * 1024 ** BINARY_UNITS.indexOf(unit);
  if (DECIMAL_UNITS.includes(unit)) return Number(digits) * 1000 ** DECIMAL_UNITS.indexOf(unit);
  if (FRACTIONS.includes(unit)) return Number(digits) / 1000 ** FRACTIONS.indexOf(unit);
  return Number(quantity);
}

/** Rounded, so that 1.1Ti times 6 has no tail of digits. */
export const multiplied = (quantity: string, factor: number): string =>
  quantity.replace(/^[\d.]+/, (digits) => String(Number((Number(digits) * factor).toPrecision(15))));

export const doubled = (quantity: string): string => multiplied(quantity, 2);
