// Under SOPS the keys can be sealed by the names that the chart gives them, with no field set.
import { secretName } from '../../chart/components/common';
import { Reader } from '../../chart/reader';
import type { FinalValues } from '../../model/chart-values';
import { type Instance, sealedPath } from '../../model/instance';
import type { UserSecret } from '../../model/secret-needs';
import { IRREPLACEABLE, KEY_FIELDS, type KeyField, keysIn } from './irreplaceable';

/** The Secret from which the chart reads them, as one that may be sealed. */
export const keysToSeal = (instance: Instance, final: FinalValues, field: KeyField): UserSecret => ({
  ...keysIn(field, secretName(IRREPLACEABLE[field], Reader.ofFinal(instance, final))),
  delivered: false,
});

export const sealedKeys = (instance: Instance, values: FinalValues): UserSecret[] =>
  KEY_FIELDS.map((field) => keysToSeal(instance, values, field)).filter(
    ({ name }) =>
      instance.spec.secrets.provider === 'sops' && instance.sealed?.has(sealedPath(instance, name)),
  );
