import type { Catalog } from '../model/catalog';
import { type Claim, Claims } from '../model/claims';
import { Diagnostics } from '../model/diagnostics';
import type { Resolution } from '../model/instance';
import { claimsOf } from '../render/claims';
import { render, type Rendered } from '../render/render';
import { resolveFleet } from '../render/resolve';

/** What the fleet's instances have taken for their own. Their faults are for synthesis to tell. */
export class Neighbours {
  private readonly taken = new Map<string, { owner: Resolution; claim: Claim }[]>();

  constructor(catalog: Catalog) {
    for (const owner of resolveFleet(catalog, new Diagnostics())) {
      for (const claim of claimsOf(render(owner.instance, owner.report)))
        this.taken.set(claim.what, [...(this.taken.get(claim.what) ?? []), { owner, claim }]);
    }
  }

  /** Reports what a newcomer would share with one of them, or use twice. An earlier import of it is no rival. */
  check(newcomer: Resolution, rendered: Rendered): void {
    const [claims, wanted] = [new Claims(), claimsOf(rendered)];
    const rivals = [...new Set(wanted.map(({ what }) => what))].flatMap((what) => this.taken.get(what) ?? []);
    for (const { owner, claim } of rivals)
      if (owner.instance.id !== newcomer.instance.id) claims.add(owner, [claim]);
    claims.add(newcomer, wanted);
  }
}
