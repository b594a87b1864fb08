import type { Claim } from '../model/claims';
import { dataClaims, gitalyClaims, registryClaims } from './data-claims';
import { objectClaims } from './object-claims';
import type { Rendered } from './render';

/** All that an instance must have to itself. A retired one runs nothing, so its successor may take over its data. */
export function claimsOf(rendered: Rendered): Claim[] {
  const { instance, facts, reader } = rendered;
  const data = instance.spec.retired
    ? []
    : [
        ...dataClaims(instance, facts),
        ...gitalyClaims(instance, facts, reader),
        ...registryClaims(instance, facts, reader),
      ];
  return [...data, ...objectClaims(rendered)];
}
