import { get, list } from '../support/api';
import { follow } from '../support/plans';
import { eventually } from '../support/programs';
import { stateOf, workloadsOf } from '../support/state';
import { EVERYONE, expectIntact, known } from './install';

export async function retire(fleet, ...names) {
  for (const name of names) fleet.edit(name, { retired: true });
  await fleet.merge({ blockedBy: ['retired'] });
  for (const name of names) await eventually(async () => expect(await workloadsOf(name)).toEqual([]));
  await fleet.settled(names);
}

export async function remove(fleet, ...names) {
  for (const name of names) fleet.edit(name, null);
  await fleet.merge();
  for (const name of names) await eventually(async () => expect(await fleet.tool.entries(name)).toEqual([]));
}

async function expectKept(name) {
  expect(await stateOf(name)).toEqual(known[name]);
  if (known[name].postgresPassword === undefined) return;
  expect((await get('perconapgclusters', `${name}/${name}-pg`)).status.state).toBe('ready');
  expect(await list('statefulsets', name, { labelSelector: 'redis_setup_type' })).not.toEqual([]);
}

export function retirement(fleet) {
  test('a retired instance comes back with its data', async () => {
    await retire(fleet, 'sandbox');
    await expectKept('sandbox');
    fleet.edit('sandbox', { retired: null });
    await fleet.merge();
    await eventually(async () => expect(await workloadsOf('sandbox')).not.toEqual([]));
    await fleet.settled('sandbox');
    await expectIntact(fleet, 'sandbox');
  });

  test('plan remove deletes data only in its last phase, and then all of it', async () => {
    const printed = await follow(fleet, ['remove', 'sandbox'], {
      'Retire the instance': () => retire(fleet, 'sandbox'),
      'Delete the instance': () => remove(fleet, 'sandbox'),
      "Delete the backends, the volumes and the instance's Secrets": () => expectKept('sandbox'),
    });
    const listing = printed["Delete the backends, the volumes and the instance's Secrets"]
      .split(/^NAME /m)
      .slice(1)
      .join('');
    expect(listing.match(/^\S*sandbox\S*/gm)).toEqual(['secret/sandbox-s3']);
    expect(await get('namespaces', '/sandbox')).toBeUndefined();
  });
}

export function removalOfAll(fleet) {
  test('the whole fleet is retired and removed, and its data stays', async () => {
    const names = EVERYONE.filter((name) => fleet.instances[name]);
    await retire(fleet, ...names);
    await remove(fleet, ...names);
    for (const name of names) await expectKept(name);
    expect(await get('secrets', 'acme/acme-s3')).toBeDefined();
  });
}
