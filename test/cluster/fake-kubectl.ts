import childProcess from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '../../src/cli/program';
import { typeOf } from '../../src/model/steps/kubectl';
import { tempFolder, writeFiles } from '../support/folder';
import { listOfType } from './support';

/** Answers from the files of a context's folder. A `script` there runs first, and may answer instead. */
const KUBECTL = `#!/bin/sh
here=$(dirname "$0")
echo "$*" >> "$here/calls"
cd "$here/\${1#--context=}" 2>/dev/null || { echo "error: no such context" >&2; exit 1; }
[ ! -f script ] || . ./script
case $2 in
  get) cat "$3" 2>/dev/null || echo '{"items": []}' ;;
  *) echo 'unfinished: []' ;;
esac`;

const { execFile } = childProcess;

/** Runs the command in this process, with the kubectl in `bin`. A refusal rejects. */
async function callWith(bin, args) {
  const printed = { stdout: '', stderr: '' };
  const spies = [
    jest
      .spyOn(childProcess, 'execFile')
      .mockImplementation((name, ...rest) => execFile(join(bin, name), ...rest)),
    ...Object.keys(printed).map((name) =>
      jest.spyOn(process[name], 'write').mockImplementation((text) => Boolean((printed[name] += text))),
    ),
  ];
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    return { status: process.exitCode ?? 0, ...printed };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

/** A stand-in for kubectl, with these objects by context. */
export function fakeKubectl(contexts, scripts = {}) {
  const bin = tempFolder({ kubectl: KUBECTL });
  chmodSync(join(bin, 'kubectl'), 0o755);
  for (const [context, objects] of Object.entries(contexts))
    for (const type of new Set(objects.map(typeOf)))
      writeFiles(bin, { [`${context}/${type}`]: listOfType(objects, type) });
  for (const [context, script] of Object.entries(scripts)) writeFiles(bin, { [`${context}/script`]: script });
  const log = join(bin, 'calls');
  return {
    program: join(bin, 'kubectl'),
    cli: (root, ...args) => callWith(bin, ['-C', root, ...args]),
    calls: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
  };
}
