import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/folder';
import { failedWith, hostedFleet, PASSED } from './hosted-fleet';

const deployed = ({ onRemote }, name, folder = '') =>
  /gitlab: "?([\d.]+)/.exec(onRemote('show', `main:${folder}dist/default/${name}/${name}/facts.yaml`))[1];

describe.each(['github', 'gitlab'])('a push on %s', (forge) => {
  test('with dist/ by the author, is judged against the commit before it', async () => {
    const { change, push, pipeline, firstPush } = await hostedFleet(forge, 'author');
    expect(await pipeline(firstPush)).toMatchObject(PASSED);
    change({ acme: { version: '18.5' } });
    expect(await pipeline(push())).toMatchObject(PASSED);
    change({ acme: { version: '18.8' } });
    change({ acme: { version: '18.11' } });
    expect(await pipeline(push())).toMatchObject(failedWith(/required stop/));
  });

  test('with dist/ by CI, gets one commit of dist/, unless the guard blocks it', async () => {
    const fleet = await hostedFleet(forge, 'ci', 'ops');
    const { git, onRemote, change, commit, push, pipeline } = fleet;
    change({ acme: { version: '18.8' } });
    expect(await pipeline(push())).toMatchObject(failedWith(/required stop/));
    commit({ 'README.md': 'An unrelated push does not let it through.' });
    expect(await pipeline(push())).toMatchObject(failedWith(/required stop/));
    expect(deployed(fleet, 'acme', 'ops/')).toBe('18.2.8');

    change({ acme: { version: '18.5' } });
    expect(await pipeline(push())).toMatchObject(PASSED);
    expect(deployed(fleet, 'acme', 'ops/')).toBe('18.5.7');
    const source = git('rev-parse', 'HEAD');
    expect(onRemote('diff', '--name-only', source, 'main')).toMatch(/^(ops\/dist\/.*\n?)+$/);

    expect(await pipeline({ branch: 'main', before: source })).toMatchObject(PASSED);
    expect(onRemote('log', '--format=%s', `${source}..main`)).toMatch(/^Synthesize .* \[skip ci\]$/);
  });

  test.each(['author', 'ci'])('with dist/ by %s, starts no job on another branch', async (distBy) => {
    const { git, push, pipeline } = await hostedFleet(forge, distBy);
    git('switch', '--quiet', '--create', 'topic');
    expect(await pipeline(push())).toBeUndefined();
  });
});

test('a force push is judged against what it replaced, or not at all', async () => {
  const { git, onRemote, change, push, pipeline } = await hostedFleet('github', 'author');
  change({ acme: { version: '18.5' } });
  push();
  git('reset', '--quiet', '--hard', 'HEAD~');
  const event = push();
  expect(await pipeline(event)).toMatchObject(failedWith(/downgrade/));
  onRemote('gc', '--quiet', '--prune=now');
  expect(await pipeline(event)).toMatchObject(failedWith(/the remote no longer has/));
});

test('a push while the job runs is kept, and synthesized too', async () => {
  const fleet = await hostedFleet('github', 'ci');
  const { git, onRemote, change, push, checkOut, pipeline } = fleet;
  change({ acme: { version: '18.5' } });
  const event = { ...push(), checkout: checkOut('main') };
  change({ acme: { version: '18.5' }, beta: { version: '18.8' } });
  push();
  expect(await pipeline(event)).toMatchObject(PASSED);
  expect(onRemote('rev-parse', 'main~')).toBe(git('rev-parse', 'HEAD'));
  expect([deployed(fleet, 'acme'), deployed(fleet, 'beta')]).toEqual(['18.5.7', '18.8.10']);
});

test('a protected branch is named as the cause, and FLEET_PUSH_TOKEN is the way in', async () => {
  const { api, host, remote, git, change, push, pipeline } = await hostedFleet('gitlab', 'ci');
  change({ acme: { version: '18.5' } });
  const event = push();
  git('clone', '--quiet', '--bare', remote, join(host, 'with-token/ops/fleet.git'));
  writeFiles(remote, { 'hooks/pre-receive': '#!/bin/sh\nexit 1\n' });
  chmodSync(join(remote, 'hooks/pre-receive'), 0o755);
  expect(await pipeline(event)).toMatchObject(failedWith(/Allow this job to push to main/));

  const env = {
    FLEET_PUSH_TOKEN: 'push-token',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${host}/with-token/.insteadOf`,
    GIT_CONFIG_VALUE_0: `${api.url.replace('//', '//oauth2:push-token@')}/`,
  };
  expect(await pipeline({ ...event, env })).toMatchObject(PASSED);
  expect(git('-C', join(host, 'with-token/ops/fleet.git'), 'log', '-1', '--format=%s')).toMatch(
    /^Synthesize/,
  );
});
