// Failures and waits at their real length, side by side, on a Flux that is locked down.
import { setTimeout as sleep } from 'node:timers/promises';
import { remove, retire } from './lifecycles/retire';
import { apply, conditionOf, get, kubectl, list, secret } from './support/api';
import { LiveFleet } from './support/fleet';
import { fails, flux, releaseOf } from './support/flux';
import { bare, install, REFUSED_HOOK, small } from './support/instances';
import { eventually, MINUTE } from './support/programs';
import { expectWired, runningVersionOf, stateOf } from './support/state';
import { expectRunning, expectStatus } from './support/status';

const fleet = new LiveFleet(flux({ lockdown: true }));

const migrationsOf = (name) => list('jobs', name, { labelSelector: 'app=migrations' });

test('a failure shows on the release', async () => {
  fleet.kubelet.migrations.set('unlucky', 'fail').set('slow', 'hang');
  await install(fleet, bare('slow'), bare('unlucky'), bare('typo', REFUSED_HOOK), small('tenant'));
  await fails(() => releaseOf('unlucky'), /Job\/unlucky\/unlucky-migrations.*Failed/);
  fleet.kubelet.migrations.delete('unlucky');
  await fails(() => releaseOf('typo'), /pre-install/);
  await expectStatus(fleet, ['typo', '--no-migrations'], ([status]) => {
    expect(status).toMatchObject({ state: 'unready', chart: { deployed: null, git: '9.11.4' } });
    // Flux's retry of an install is an upgrade.
    expect(status.problems[0].message).toMatch(/^HelmRelease typo: .*pre-(install|upgrade)/);
  });
});

test('a failed first install recovers with the commit that mends it', async () => {
  fleet.edit('typo', { helm: null });
  await fleet.merge();
  await fleet.settled('typo', 3 * MINUTE);
  expect(await runningVersionOf('typo')).toBe('18.11.3');
  expect(fleet.kubelet.scripts).toContainEqual({
    pod: expect.stringContaining('typo-gitlab-upgrade-check'),
    succeeded: true,
  });
  await expectRunning(fleet, ['typo'], '9.11.4');
});

test("the chart's upgrade check still refuses a skipped stop", async () => {
  await kubectl(
    '-n',
    'typo',
    'patch',
    'configmap',
    'typo-gitlab-chart-info',
    '-p',
    '{"data":{"gitlabVersion":"18.5.7","gitlabChartVersion":"9.5.7"}}',
  );
  fleet.edit('typo', { version: '19.2' });
  await fleet.merge();
  await fails(() => releaseOf('typo'), /pre-upgrade.*upgrade-check/);
  expect(await runningVersionOf('typo')).toBe('18.5.7');
  await expectStatus(fleet, ['typo', '--no-migrations'], ([status]) =>
    expect(status).toMatchObject({ state: 'unready', chart: { deployed: '9.11.4', git: '10.2.4' } }),
  );
});

test('a tenant under lockdown installs and upgrades', async () => {
  await fleet.settled('tenant');
  const before = await stateOf('tenant');
  fleet.edit('tenant', { version: '19.2' });
  await fleet.merge();
  await fleet.settled('tenant');
  expect([await runningVersionOf('tenant'), await stateOf('tenant')]).toEqual(['19.2.4', before]);
  await expectWired(fleet.instances.tenant);
});

test('a Secret that is written once holds the layers up if it is deleted, until it is put back', async () => {
  const { redisPassword } = await stateOf('tenant');
  await kubectl('-n', 'tenant', 'delete', 'secret', 'tenant-redis-auth');
  await fleet.merge();
  await fails(() => get('kustomizations', 'flux-system/tenant.secrets'), /Secret\/tenant\/tenant-redis-auth/);
  expect(conditionOf(await get('externalsecrets', 'tenant/tenant-redis-auth'), 'Ready').status).toBe('True');
  await apply(secret('tenant/tenant-redis-auth', { password: redisPassword }));
  await fleet.merge();
  await fleet.settled('tenant');
  await expectWired(fleet.instances.tenant);
});

test("a tenant's chart can make nothing outside its namespace, and the tenant can be removed", async () => {
  const before = await stateOf('tenant');
  fleet.edit('tenant', { helm: { values: { prometheus: { install: true } } } });
  await fleet.merge();
  await fails(() => releaseOf('tenant'), /clusterroles.*forbidden/);
  await retire(fleet, 'tenant');
  await remove(fleet, 'tenant');
  expect(await stateOf('tenant')).toEqual(before);
});

test('migrations that failed run again once the cause is gone, with no commit', async () => {
  await fleet.settled('unlucky', 12 * MINUTE);
  expect(await runningVersionOf('unlucky')).toBe('18.11.3');
});

test('more stuck layers than Flux has workers hold no other instance up for long', async () => {
  fleet.add(...[1, 2, 3, 4, 5].map((number) => bare(`stuck${number}`)));
  await fleet.merge();
  await eventually(async () =>
    expect(conditionOf(await get('kustomizations', 'flux-system/stuck1.secrets'), 'Healthy')).toBeDefined(),
  );
  fleet.edit('unlucky', { restartedAt: 'now' });
  await fleet.merge();
  // Less than the five minutes for which each would hold a worker by Flux's own default.
  await fleet.settled('unlucky', 4 * MINUTE);
});

test('migrations may take longer than ten minutes, and are not replaced meanwhile', async () => {
  const [{ metadata }] = await migrationsOf('slow');
  await sleep(Math.max(0, Date.parse(metadata.creationTimestamp) + 11 * MINUTE - Date.now()));
  expect((await migrationsOf('slow')).map((job) => job.metadata.uid)).toEqual([metadata.uid]);
  fleet.kubelet.migrations.delete('slow');
  await fleet.settled('slow');
  const { history, failures } = (await releaseOf('slow')).status;
  expect([history.map(({ version }) => version), failures]).toEqual([[1], undefined]);
});
