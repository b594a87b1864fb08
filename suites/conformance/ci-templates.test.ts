import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { HABITS } from '../../src/repo/scaffold/files';
import { PROJECT, run } from '../../test/support/folder';

const template = (path) => join(PROJECT, 'templates', path);
const CLEAN = { status: 0, stdout: '', stderr: '' };

test.each(HABITS)('actionlint accepts the workflow for dist/ by %s', (habit) => {
  expect(run('actionlint', [template(`github/${habit}.yml`)])).toEqual(CLEAN);
});

test.each(HABITS)('shellcheck accepts the GitLab jobs for dist/ by %s', (habit) => {
  const jobs = Object.values(parse(readFileSync(template(`gitlab/${habit}.yml`), 'utf8')));
  const lines = jobs.flatMap(({ before_script = [], script = [], after_script = [] }) => [
    ...before_script,
    ...script,
    ...after_script,
  ]);
  expect(lines.length).toBeGreaterThan(3);
  expect(run('shellcheck', ['--shell', 'bash', '-'], { input: lines.join('\n') })).toEqual(CLEAN);
});

test('shellcheck accepts fleet.sh', () => {
  expect(run('shellcheck', [template('ci/fleet.sh')])).toEqual(CLEAN);
});
