import { formatPlace } from './diagnostics';
import type { Resolution } from './instance';
import { type PathLike, toPath } from './json';

/** Something that only one user in the fleet may have. */
export interface Claim {
  /** As shown to people, such as `the bucket acme-lfs`. Claims on one thing are those that agree in this and `scope`. */
  readonly what: string;
  readonly scope?: string;
  /** Tells apart things of one name, as an endpoint does buckets. Unknown where absent, so it may be the same. */
  readonly within?: string;
  /** Claims that agree in this can share the thing. */
  readonly sharedAs?: string;
  readonly field: PathLike;
  readonly fix: string;
}

/** A large fleet makes a million claims, so each keeps no more than a conflict needs. */
interface Holder extends Pick<Claim, 'field' | 'within' | 'sharedAs'> {
  readonly owner: Resolution;
  /** The holder of a namesake within something else. */
  readonly previous?: Holder;
}

/** Finds what two instances, or two parts of one, would both take for their own. */
export class Claims {
  private readonly holders = new Map<string, Holder>();

  /** Reports one conflict for each field, so that a shared prefix is not reported for every bucket. */
  add(owner: Resolution, claims: readonly Claim[]): void {
    const reported = new Set<string>();
    for (const claim of claims) {
      const rival = this.take(owner, claim);
      if (!rival) continue;
      const field = String(toPath(claim.field));
      if (reported.has(field)) continue;
      reported.add(field);
      const { instance } = rival.owner;
      const where = formatPlace(instance.tiers.place(rival.field));
      const users =
        instance === owner.instance
          ? `twice by ${instance.id}`
          : `by both ${owner.instance.id} and ${instance.id}`;
      owner.report('error', claim.field, `${claim.what} is used ${users} (${where})`, claim.fix);
    }
  }

  /** Records the claim, or returns the earlier one that stands against it. */
  private take(owner: Resolution, { what, scope = '', within, sharedAs, field }: Claim): Holder | undefined {
    const key = [scope, what].join(' ');
    const last = this.holders.get(key);
    let earlier = last;
    while (within && earlier?.within && earlier.within !== within) earlier = earlier.previous;
    if (!earlier) this.holders.set(key, { owner, field, within, sharedAs, previous: last });
    return sharedAs !== undefined && sharedAs === earlier?.sharedAs ? undefined : earlier;
  }
}
