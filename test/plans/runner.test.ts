import { restorePlan } from '../../src/plans/restore';
import { planned } from './support';
import { RUNNER, written } from '../support/runner';

const textOf = (spec) => JSON.stringify(restorePlan(planned(spec).subject));

test.each([RUNNER, written()])('a restore of %j turns the runner off for the empty install', (spec) => {
  expect(textOf(spec)).toContain('install it with helm.values.gitlab-runner.install set to false');
});

test('a restore turns it on again at its end, and says nothing where there is none', () => {
  expect(textOf({ ...RUNNER, ...written({ install: false }) })).toContain('turn the runner on again');
  expect(textOf({})).not.toContain('runner.install');
});
