import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, tempFolder } from '../../../test/support/folder';
import { exec } from './programs';

const SYNTH = 'npx gitlab-fleet synth';

/** A stand-in pod can be neither entered nor read, so the steps that back up are left out. */
const needsRealPod = (command) => / (exec|logs) /.test(command);

/**
 * Pastes a plan's commands into one shell, as its reader would. `byHand` has what the notes ask for, by the step's
 * title, and must merge where the step says so. Gives what each step printed.
 */
export async function follow(fleet, args, byHand = {}) {
  const [plan] = JSON.parse(await fleet.cli(['plan', ...args, '--format', 'json']));
  const steps = plan.phases.flatMap((phase) => phase.steps);
  expect(steps.map(({ title }) => title)).toEqual(expect.arrayContaining(Object.keys(byHand)));

  const variables = join(tempFolder({ variables: '' }), 'variables');
  const printed = {};
  for (const { title, commands = [] } of steps) {
    if (commands.some(needsRealPod)) continue;
    if (commands.includes(SYNTH)) expect(Object.keys(byHand)).toContain(title);
    await byHand[title]?.();
    const script = [
      readFileSync(variables, 'utf8'),
      'set -a',
      'npx() { shift; "$NODE" "$BIN" "$@"; }',
      ...commands.filter((command) => command !== SYNTH),
      'export -p > "$VARIABLES"',
    ];
    printed[title] = await exec('bash', ['-eo', 'pipefail', '-c', script.join('\n')], {
      cwd: fleet.root,
      env: { NODE: process.execPath, BIN, VARIABLES: variables },
    });
  }
  return printed;
}
