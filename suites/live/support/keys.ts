import { parse } from 'yaml';
import { conditionOf, kubectl, list } from './api';
import { eventually } from './programs';
import { expectStatus } from './status';
import { readFromVault } from './vault';

export const inStore = (name = 'vault') => ({ secrets: { store: { name, keyPrefix: 'gitlab/{name}/' } } });

export const keysOf = ({ railsKeys, hostKeys }) => ({ railsKeys, hostKeys });

/** The keys in the two entries whose names begin so. */
export const storedKeysAt = async (start) => ({
  railsKeys: parse((await readFromVault(`${start}rails-secret`))['secrets.yml']).production,
  hostKeys: await readFromVault(`${start}gitlab-shell-host-keys`),
});

/**
 * Waits until both copies of an instance's keys, or both readings of them, have this condition. Under Argo CD they
 * fail until the chart has made the keys, and the operator by then pauses for minutes, so it is told to try again.
 */
async function expectBoth(name, plural, ready) {
  const both = async () =>
    (await list(plural, name)).filter(
      ({ metadata }) => plural === 'pushsecrets' || metadata.name.endsWith('-stored'),
    );
  const names = await eventually(async () => {
    const found = await both();
    expect(found).toHaveLength(2);
    return found.map(({ metadata }) => metadata.name);
  });
  await kubectl('-n', name, 'annotate', plural, ...names, '--overwrite', `force-sync=${Date.now()}`);
  await eventually(async () =>
    expect((await both()).map((each) => conditionOf(each, 'Ready'))).toMatchObject([ready, ready]),
  );
}

export async function expectCopied(name) {
  for (const plural of ['pushsecrets', 'externalsecrets']) await expectBoth(name, plural, { status: 'True' });
}

export const expectRefused = (name) =>
  expectBoth(name, 'pushsecrets', { status: 'False', message: expect.stringMatching(/permission denied/) });

/** What `status` says once it has compared the store's copies with the keys in use. */
export const expectComparison = (fleet, name, expected) =>
  expectStatus(fleet, [name], ([{ problems }]) =>
    expect(problems.filter(({ part }) => part !== 'migrations')).toMatchObject(expected),
  );
