import { execFileSync } from 'node:child_process';
import { PROJECT } from '../support/folder';

const PATHS = [
  "'global.pages.enabled'",
  "'helm.values.gitlab.toolbox.persistence'",
  '`gitlab.sidekiq.${key}`',
  '`Set ${name} in gitlab-runner.extraEnv.`',
  "'redis.install'",
  "'registry.storage'",
];
const OTHERS = ["'gitlab.example.com'", "'gitlab.apps.gitlab.com'", "'registry.database'", "'redis.host'"];

/** Lints each text with only this rule, as the project's configuration sets it for the file. */
const SCRIPT = `
  import { ESLint, Linter } from 'eslint';
  const [files, texts] = JSON.parse(process.argv[1]);
  const refused = await Promise.all(files.map(async (file) => {
    const { plugins: { layout }, rules } = await new ESLint().calculateConfigForFile(file);
    const config = { plugins: { layout }, rules: { 'layout/chart-paths': rules['layout/chart-paths'] ?? 'off' } };
    return texts.filter((text) => new Linter().verify('use(' + text + ');', config).length > 0);
  }));
  console.log(JSON.stringify(refused));
`;

test('the linter refuses a chart path outside src/chart/', () => {
  const input = JSON.stringify([
    ['src/plans/subject.ts', 'src/chart/key.ts'],
    [...PATHS, ...OTHERS],
  ]);
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', SCRIPT, input], {
    cwd: PROJECT,
  });
  expect(JSON.parse(String(output))).toEqual([PATHS, []]);
}, 120_000);
