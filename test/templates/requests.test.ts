import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { failedWith, hostedFleet, PASSED } from './hosted-fleet';
import { PERSON } from './mock-forge';

async function onBranch(...options) {
  const fleet = await hostedFleet(...options);
  fleet.git('switch', '--quiet', '--create', 'topic');
  return fleet;
}

describe.each(['github', 'gitlab'])('a request on %s', (forge) => {
  test.each([
    ['author', '.'],
    ['ci', 'ops/my fleet'],
  ])('with dist/ by %s, in %s, has one comment that follows its commits', async (distBy, folder) => {
    const { api, change, commit, request } = await onBranch(forge, distBy, folder);
    change({ acme: { version: '18.5' } });
    expect(await request()).toMatchObject(PASSED);
    expect(api.bodies()).toEqual([expect.stringContaining('18.2.8 -> 18.5.7')]);

    change({ acme: { version: '18.8' } });
    expect(await request()).toMatchObject(failedWith(/required stop/));
    expect(api.bodies()).toEqual([expect.stringMatching(/required stop[^]*18\.2\.8 -> 18\.8\.10/)]);

    commit({ 'instances/acme.yaml': 'kind: [' });
    expect(await request()).toMatchObject(failedWith(/acme.yaml:1:\d+: error/));
    expect(api.bodies()).toEqual([expect.stringContaining('could not review the latest commit')]);
  });

  test("leaves others' comments alone, and finds its own on a later page", async () => {
    const { api, request } = await onBranch(forge, 'author');
    const others = Array(150).fill('<!-- gitlab-fleet review: . -->\nPasted by a person.');
    for (const body of others) api.add(PERSON, body);
    await request();
    await request();
    expect(api.bodies()).toEqual([
      ...others,
      expect.stringMatching(/^<!-- gitlab-fleet review: \. -->\n\n\S/),
    ]);
  });

  test('passes though the forge refuses the comment, and says why', async () => {
    const { request } = await onBranch(forge, 'author');
    const { passed, log } = await request({ env: { FLEET_COMMENT_TOKEN: 'expired-token' } });
    expect([passed, log]).toEqual([true, expect.stringContaining('401')]);
    expect(log).not.toMatch(/expired-token|\n\s+at /);
  });

  test('with dist/ by the author, fails when dist/ is stale', async () => {
    const { change, request } = await onBranch(forge, 'author');
    change({ acme: { version: '18.5' } }, { withDist: false });
    expect(await request()).toMatchObject(failedWith(/dist\/ is out of date/));
  });
});

test("a request is judged as merged, against the target's tip", async () => {
  const { api, git, change, commit, push, request } = await onBranch('gitlab', 'ci');
  change({ acme: { version: '18.5' } });
  git('switch', '--quiet', 'main');
  change({ beta: { version: '18.8' } }, { withDist: true });
  push();
  git('switch', '--quiet', 'topic');
  expect(await request()).toMatchObject(PASSED);
  expect(api.bodies()[0]).toContain('acme');
  expect(api.bodies()[0]).not.toContain('beta');

  // Valid on the branch alone, and on main alone.
  const claimant = git('show', 'main:instances/beta.yaml').replaceAll('beta', 'gamma');
  commit({ 'instances/gamma.yaml': claimant });
  git('switch', '--quiet', 'main');
  commit({ 'instances/delta.yaml': claimant.replace('name: gamma', 'name: delta') });
  push();
  git('switch', '--quiet', 'topic');
  expect(await request()).toMatchObject(failedWith(/git\.gamma\.example\.com/));
});

test('a request that conflicts with its target fails', async () => {
  const { api, git, change, push, request } = await onBranch('gitlab', 'author');
  change({ acme: { version: '18.5.5' } });
  git('switch', '--quiet', 'main');
  change({ acme: { version: '18.5.7' } });
  push();
  git('switch', '--quiet', 'topic');
  expect(await request()).toMatchObject(failedWith(/does not merge into main/));
  expect(api.bodies()).toEqual([expect.stringContaining('could not review')]);
});

test('with dist/ by CI, a request cannot bring a dist/ of its own making', async () => {
  const { commit, request } = await onBranch('github', 'ci');
  commit({ 'dist/default/beta': null });
  expect(await request()).toMatchObject(failedWith(/dist\/default\/beta\/.* is missing/));
});

test("a fork's request on GitLab is judged against the upstream, and leaves its review as a file", async () => {
  const { api, host, git, change, push, checkOut, pipeline } = await onBranch('gitlab', 'author');
  change({ acme: { version: '18.8' } });
  git('branch', '--force', 'main');
  git('clone', '--quiet', '--bare', '.', join(host, 'me/fleet.git'));
  const checkout = checkOut(push().branch, 'me/fleet');
  expect(await pipeline({ checkout, target: 'main', fork: true })).toMatchObject(failedWith(/required stop/));
  expect(readFileSync(join(checkout, 'review.md'), 'utf8')).toContain('required stop');
  expect(api.bodies()).toEqual([]);
});

test("a fork's request on GitHub has its review in the run's summary", async () => {
  const { change, request } = await onBranch('github', 'author');
  change({ acme: { version: '18.8' } });
  const { passed, log, checkout } = await request({ fork: true });
  expect([passed, log]).toEqual([false, expect.not.stringContaining('Bad credentials')]);
  expect(readFileSync(join(checkout, '.git/summary.md'), 'utf8')).toContain('required stop');
});

test('editing a pull request after its merge leaves its review as it was', async () => {
  const { api, git, change, request } = await onBranch('github', 'author');
  change({ acme: { version: '18.5' } });
  await request();
  git('push', '--quiet', 'origin', 'topic:main');
  await request({ state: 'closed' });
  expect(api.bodies()).toEqual([expect.stringContaining('18.2.8 -> 18.5.7')]);
});

test("a branch's name stays a name", async () => {
  const { git, push, request } = await onBranch('github', 'author');
  const target = `release/$HOME;it's"new"`;
  git('switch', '--quiet', '--create', target);
  push();
  git('switch', '--quiet', 'topic');
  expect(await request({ target })).toMatchObject(PASSED);
});
