import { kubectl } from '../support/api';
import { supplyToNamespace } from '../support/instances';
import { expectComparison, expectCopied, keysOf, storedKeysAt } from '../support/keys';
import { expectWired, stateOf } from '../support/state';
import { EVERYONE, expectIntact, known, PARTNERS_ENTRIES } from './install';

export function rebuild(fleet) {
  const KEEPERS = ['acme', 'research'];
  let before;

  test('naming the saved Rails keys and host keys leaves the live ones as they are', async () => {
    for (const name of KEEPERS)
      fleet.edit(name, {
        secrets: { railsSecret: `${name}-rails-secret`, hostKeysSecret: `${name}-gitlab-shell-host-keys` },
      });
    fleet.edit('acme', { secrets: { copyToStore: null } });
    const live = await kubectl(
      '-n',
      'research',
      'get',
      'secret',
      'research-rails-secret',
      'research-gitlab-shell-host-keys',
      '-o',
      'yaml',
    );
    await fleet.cli(['secrets', 'seal', 'research', '--from', '-'], live);
    await fleet.merge({ blockedBy: ['rails-keys'] });
    await fleet.settled(KEEPERS);
    await expectIntact(fleet, KEEPERS);
  });

  test('an empty cluster is rebuilt from git, with the keys that open the backups', async () => {
    const names = EVERYONE.filter((name) => fleet.instances[name]);
    before = { ...known };
    await fleet.loseCluster();
    for (const name of Object.keys(fleet.instances)) await supplyToNamespace(fleet, name);
    await fleet.settled(names);
    for (const name of names) {
      known[name] = await stateOf(name);
      await expectWired(fleet.instances[name]);
    }
    for (const name of KEEPERS) expect(keysOf(known[name])).toEqual(keysOf(before[name]));
    expect(known.research.redisPassword).toBe(before.research.redisPassword);
    // Whoever names no saved keys gets new ones.
    expect(known.partner.railsKeys).not.toEqual(before.partner.railsKeys);
  });

  test('the store still has the first keys, and status says that the new ones differ', async () => {
    await expectCopied('partner');
    expect(await storedKeysAt(PARTNERS_ENTRIES)).toEqual(keysOf(before.partner));
    const differs = { state: 'failed', message: expect.stringContaining('differs from') };
    await expectComparison(fleet, 'partner', [differs, differs]);
  });
}
