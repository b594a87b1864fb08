import { instance } from '../support/documents';
import { cli, readTree, tempFleet } from '../support/folder';

const member = (name, spec = {}, namespace = name) =>
  instance(spec, { name, namespace, labels: { wave: 'one' } });

const root = tempFleet({
  'instances/fleet.yaml': [
    member('a', { version: '18.5' }, 'shared'),
    member('b', { version: '19.2', edition: 'ee', elasticsearch: { managed: true } }, 'shared'),
    member('c', { retired: true }),
    instance({}, { name: 'other' }),
  ],
});

const plan = (...args) => cli(root, ['plan', ...args]);

const wave = (...args) => JSON.parse(plan(...args, '-l', 'wave=one', '--format', 'json').stdout);

test('prints numbered steps, and changes nothing', () => {
  const before = readTree(root);
  const { status, stdout } = plan('upgrade', 'a', '--to', 'stable');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Upgrade default\/shared\/a: 18.5.7 -> 18.8.10 -> 18.11.13\n/);
  expect(stdout).toMatch(
    /\n {2}2\.3 Move to 18.8.10\n.*\n {8}npx gitlab-fleet upgrade default\/shared\/a --to 18.8.10\n/,
  );
  expect(readTree(root)).toEqual(before);
});

test('prints a checklist in Markdown', () => {
  expect(plan('restore', 'a', '--format', 'markdown').stdout).toMatch(
    /^# Restore [^]*\n### 1\.1 [^]*\n- \[ \] Done when: /,
  );
});

test.each([
  [['upgrade', '--to', 'stable'], ['a']],
  [
    ['adopt', '--from', 'application'],
    ['a', 'b'],
  ],
  [['backup'], ['a', 'b']],
  [['restore'], ['a', 'b']],
  [['rotate'], ['a', 'b']],
  [['search'], ['b']],
  [['remove'], ['a', 'b', 'c']],
])('plan %j over a wave has steps for %j, and passes over the rest', (args, planned) => {
  const plans = wave(...args);
  const namesOf = (some) => some.map(({ instance: id }) => id.split('/').at(-1)).sort();
  expect(namesOf(plans)).toEqual(['a', 'b', 'c']);
  expect(namesOf(plans.filter(({ phases }) => phases.length > 0))).toEqual(planned);
});

test('deletes a shared namespace with neither of its instances', () => {
  const deleting = wave('remove').filter((each) => JSON.stringify(each).includes('delete namespace'));
  expect(deleting.map(({ instance: id }) => id)).toEqual(['default/c/c']);
});

test.each([
  [['backup'], 2, 'name an instance'],
  [['upgrade', 'a'], 2, '--to'],
  [['upgrade', 'b', '--to', 'stable'], 1, 'cannot be downgraded'],
  [['rotate', 'a', '--secret', 'nope'], 1, 'no credential "nope"'],
])('plan %j exits with %d', (args, status, message) => {
  expect(plan(...args)).toEqual({ status, stdout: '', stderr: expect.stringContaining(message) });
});
