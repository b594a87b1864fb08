import { merge } from '../../src/model/json';
import { removePlan } from '../../src/plans/remove';
import { Subject } from '../../src/plans/subject';
import { compareOne } from './compare';
import { synthOne } from '../support/synth';
import { bucket, claim, externalSecret, manifest, policy, withObject } from '../support/objects';

const kept = (object, entry) => withObject(object, { retained: true, ...entry });
const monitor = manifest('monitoring.coreos.com/v1', 'PodMonitor', 'm');
const restore = manifest('pgv2.percona.com/v2', 'PerconaPGRestore', 'r');
const orphaning = merge(externalSecret('db'), { spec: { target: { creationPolicy: 'Orphan' } } });
const LOCAL = { secrets: { local: ['db'] } };
const NOT_JUDGED = 'unguarded not-judged';

test.each([
  ['a policy comes', {}, withObject(policy()), [NOT_JUDGED]],
  ['a policy changes', withObject(policy()), withObject(policy('deny-all', { spec: {} })), [NOT_JUDGED]],
  ['a policy goes', withObject(policy()), {}, [NOT_JUDGED]],
  ['a monitor comes', {}, withObject(monitor), []],
  ['a key is renamed', withObject(policy()), { objects: { other: { manifest: policy() } } }, []],
  ['one becomes retained', withObject(policy()), kept(policy()), []],
  ['a retained one goes', kept(policy()), {}, ['blocking object-removed']],
  ['one is no longer retained', kept(policy()), withObject(policy()), ['blocking object-unretained']],
  ['a retained one changes its layer', withObject(claim()), withObject(claim(), { layer: 'backends' }), []],
  ['a claim comes', {}, withObject(claim()), []],
  ['a claim grows', withObject(claim()), withObject(claim('20Gi')), []],
  ['a claim shrinks', withObject(claim()), withObject(claim('5Gi')), ['blocking object-setting']],
  ['an unretained claim goes', withObject(claim(), { retained: false }), {}, ['blocking object-deleted']],
  ['one of an unknown kind goes', withObject(bucket()), {}, ['blocking object-deleted']],
  [
    'an unretained one of an unknown kind changes its layer',
    withObject(bucket()),
    withObject(bucket(), { layer: 'backends' }),
    ['blocking object-deleted', NOT_JUDGED],
  ],
  [
    'a retained one of an unknown kind changes',
    kept(bucket()),
    kept(bucket({ a: 1 })),
    ['blocking object-setting'],
  ],
  ['a restore comes', {}, withObject(restore), ['blocking object-overwrites']],
  ['one writes the Rails keys', {}, withObject(externalSecret('acme-rails-secret')), ['blocking rails-keys']],
  [
    "one writes a Secret of the chart's",
    {},
    withObject(externalSecret('acme-gitaly-secret')),
    ['blocking secret-taken-over'],
  ],
  [
    'one that wrote the host keys goes',
    withObject(externalSecret('acme-gitlab-shell-host-keys')),
    {},
    ['blocking keys-home', 'warning host-keys'],
  ],
  ['one that wrote a Secret goes', withObject(externalSecret('db')), {}, ['warning secret-deleted']],
  [
    'one that wrote a local Secret goes',
    { ...withObject(externalSecret('db')), ...LOCAL },
    LOCAL,
    ['blocking secret-deleted'],
  ],
  ['one that leaves its Secret goes', { ...withObject(orphaning), ...LOCAL }, LOCAL, [NOT_JUDGED]],
  [
    'the instance retires with a writer',
    withObject(externalSecret('db')),
    { ...withObject(externalSecret('db')), retired: true },
    ['blocking retired', NOT_JUDGED],
  ],
  [
    'a claim of a bucket goes',
    withObject(manifest('objectstorage.k8s.io/v1alpha1', 'BucketClaim', 'b')),
    {},
    ['blocking object-deleted'],
  ],
  ['the instance retires', kept(policy()), { ...kept(policy()), retired: true }, ['blocking retired']],
])('%s', (_title, before, after, expected) => {
  const { risks } = compareOne(before, after);
  expect(risks.map(({ severity, id }) => `${severity} ${id.split(':')[0]}`).sort()).toEqual(expected);
});

test('diff shows the field that changes, and that a retained one stays', () => {
  const objectsOf = (before, after) => compareOne(before, after).report().changes[0].objects;
  expect(objectsOf(withObject(claim()), withObject(claim('20Gi')))).toMatchObject([
    { object: 'PersistentVolumeClaim exports', fields: [{ path: 'spec.resources.requests.storage' }] },
  ]);
  expect(objectsOf(kept(policy()), {})).toMatchObject([{ change: 'removed', staysInCluster: true }]);
});

test('plan remove deletes those that retiring leaves behind', () => {
  const objects = { a: { manifest: policy() }, b: { manifest: claim() } };
  const [member] = synthOne({ objects }).members;
  const plan = JSON.stringify(removePlan(new Subject(member), []));
  expect(plan).toMatch(/delete persistentvolumeclaims?\/exports/);
  expect(plan).not.toContain('deny-all');
});
