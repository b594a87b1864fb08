import * as z from 'zod';
import { type Group, groupBy } from '../model/group-by';
import type { Manifest } from '../model/resource';
import { typeOf } from '../model/steps/kubectl';
import { type Kubectl, NoAnswer } from './kubectl';

/** The objects of a type in a namespace, as far as they have a label. */
export interface Need {
  readonly type: string;
  readonly namespace: string;
  readonly label?: string;
}

/** A namespace counts as being in itself, as it does for a Role. */
export const NAMESPACES = 'namespace';

const OUR_LABEL = 'app.kubernetes.io/managed-by';

/** For one of the objects that we emit. */
export function needOf(object: Manifest): Need {
  const { namespace = '', labels } = object.metadata;
  const value = labels?.[OUR_LABEL];
  return { type: typeOf(object), namespace, label: value && `${OUR_LABEL}=${value}` };
}

/** What a cluster holds, read with one call for each type, however many instances it has. */
export class Snapshot {
  private constructor(private readonly lists: ReadonlyMap<string, Manifest[] | NoAnswer>) {}

  /** The first type is read alone. If it gets no answer the cluster is out of reach, and nothing more is asked. */
  static async take(kubectl: Kubectl, needs: readonly Need[]): Promise<Snapshot> {
    const [first, ...others] = groupBy(needs, ({ type }) => type);
    if (!first) return new Snapshot(new Map());
    const lists = new Map<string, Manifest[] | NoAnswer>([[first[0].type, await read(kubectl, first)]]);
    await Promise.all(
      others.map(async (group) => lists.set(group[0].type, await read(kubectl, group).catch(kept))),
    );
    return new Snapshot(lists);
  }

  /** Throws `NoAnswer` if the type could not be read. */
  list({ type, namespace }: Need): Manifest[] {
    const list = this.lists.get(type);
    if (!list) throw new Error(`${type} was not asked for.`);
    if (list instanceof NoAnswer) throw list;
    return list.filter(
      ({ metadata }) => (type === NAMESPACES ? metadata.name : metadata.namespace) === namespace,
    );
  }

  find(need: Need, name: string): Manifest | undefined {
    return this.list(need).find(({ metadata }) => metadata.name === name);
  }

  /** One of our objects, as the cluster has it. */
  liveOf(object: Manifest): Manifest | undefined {
    return this.find(needOf(object), object.metadata.name);
  }
}

function kept(error: unknown): NoAnswer {
  if (error instanceof NoAnswer) return error;
  throw error;
}

/** As much of an object as is read without a check. */
const OBJECT = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({
    name: z.string(),
    namespace: z.string().optional(),
    labels: z.record(z.string(), z.string()).optional(),
  }),
});

/** kubectl prints an object that is asked for by its name as it is. */
const REPLY = z.union([
  z.object({ items: z.array(OBJECT) }).transform(({ items }) => items),
  OBJECT.transform((object) => [object]),
]);

/** Stays within a namespace where it can, so that a Role is enough for a tenant. */
async function read(kubectl: Kubectl, needs: Group<Need>): Promise<Manifest[]> {
  const [{ type, namespace, label }] = needs;
  const within = type === NAMESPACES ? [namespace] : ['-n', namespace];
  const scope = needs.every((need) => need.namespace === namespace) ? within : ['--all-namespaces'];
  const selector = label && needs.every((need) => need.label === label) ? ['-l', label] : [];
  const { data } = REPLY.safeParse(
    parsed(await kubectl.run(['get', type, ...scope, ...selector, '-o', 'json'])),
  );
  if (!data) throw new NoAnswer(`kubectl printed no list of ${type}`);
  return data;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
