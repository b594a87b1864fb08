import { get, kubectl, list } from './support/api';
import { argocd } from './support/argocd';
import { LiveFleet } from './support/fleet';
import { bare, install, REFUSED_HOOK } from './support/instances';
import { eventually, MINUTE } from './support/programs';
import { runningVersionOf, stateOf } from './support/state';

const fleet = new LiveFleet(argocd());

const chartOf = async (name) => (await get('applications', `argocd/${name}.chart`)).status;
const syncFails = (name, message) =>
  eventually(async () => expect((await chartOf(name)).operationState.message).toMatch(message));

test('a failed first install holds no other instance up', async () => {
  fleet.kubelet.migrations.set('unlucky', 'fail');
  await install(fleet, bare('typo', REFUSED_HOOK), bare('unlucky'), bare('tenant'));
  await syncFails('typo', /must be less than or equal to cpu limit/);
  fleet.edit('typo', { helm: null });
  await fleet.merge();
  await fleet.settled('tenant');
});

test('migrations that failed run again once their Job is deleted', async () => {
  await eventually(async () => expect((await chartOf('unlucky')).health.status).toBe('Degraded'));
  fleet.kubelet.migrations.delete('unlucky');
  await kubectl('-n', 'unlucky', 'delete', 'job', '-l', 'app=migrations');
  await fleet.settled('unlucky');
  expect(await runningVersionOf('unlucky')).toBe('18.11.3');
});

test("a tenant's chart can make nothing outside its namespace", async () => {
  const before = await stateOf('tenant');
  fleet.edit('tenant', { helm: { values: { prometheus: { install: true } } } });
  await fleet.merge();
  await syncFails('tenant', /ClusterRole.* is not permitted in project tenant\.gitlab/);
  expect(await list('deployments', 'tenant', { labelSelector: 'app.kubernetes.io/name=prometheus' })).toEqual(
    [],
  );
  expect(await stateOf('tenant')).toEqual(before);
});

test('the failed first install recovers with the commit that mended it', async () => {
  await fleet.settled('typo', 19 * MINUTE);
  expect(await runningVersionOf('typo')).toBe('18.11.3');
});
