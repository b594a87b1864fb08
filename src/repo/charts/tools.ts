import { execFile, type ExecFileException } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Refusal } from '../../model/diagnostics';

export interface Outcome {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

const TIMEOUT_MINUTES = 5;

export const CHART_NAME = 'gitlab';

export const withoutLogin = (text: string): string => text.replace(/(?<=:\/\/)[^/\s]*@/g, '');

export const cacheFolder = (): string =>
  resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gitlab-fleet');

function run(program: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<Outcome> {
  const options = { env: { ...process.env, ...env }, maxBuffer: Infinity, timeout: TIMEOUT_MINUTES * 60_000 };
  return new Promise((done, fail) => {
    execFile(program, args, options, (error, stdout, stderr) => {
      const trouble = error && troubleOf(program, error, stderr);
      if (trouble) fail(new Refusal(trouble));
      else done({ ok: !error, stdout, stderr });
    });
  });
}

/** A failure that is the machine's, and so says nothing of what the program was given. */
function troubleOf(program: string, error: ExecFileException, stderr: string): string | undefined {
  const { syscall, message, killed, signal, code } = error;
  if (syscall) return `Cannot run ${program} (${message}). Install it, and put it on the PATH.`;
  if (killed) return `${program} did not finish in ${TIMEOUT_MINUTES} minutes.`;
  // A script around the program reports its signal as 128 and the signal's number.
  if (signal || Number(code) > 128)
    return `${program} was killed (${signal ?? `exit status ${code}`}). The machine may be short of memory.`;
  return stderr.trim() === '' ? `${program} exited with ${code} and gave no reason.` : undefined;
}

/** Helm without the user's repositories, plugins and cache. Their registry logins stay, for private mirrors. */
export function helm(args: readonly string[], home: string): Promise<Outcome> {
  return run('helm', args, {
    HELM_CACHE_HOME: join(home, 'cache'),
    HELM_REPOSITORY_CACHE: join(home, 'cache', 'repository'),
    HELM_REPOSITORY_CONFIG: join(home, 'repositories.yaml'),
    HELM_PLUGINS: join(home, 'plugins'),
    HELM_DEBUG: 'false',
  });
}

export const kustomize = (folder: string): Promise<Outcome> => run('kustomize', ['build', folder]);

/** What Helm or Kustomize says of its own version. One that cannot run is for the render to report. */
export const versionOf = (program: string): Promise<string | undefined> =>
  run(program, ['version']).then(
    ({ ok, stdout }) => (ok ? stdout : undefined),
    () => undefined,
  );

/** Unpacks a packaged chart, so that its Chart.yaml is directly in `folder`. */
export async function unpack(archive: string, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const { ok, stderr } = await run('tar', ['-xzf', resolve(archive), '-C', folder, '--strip-components=1']);
  if (!ok) throw new Refusal(`${archive} is not a packaged chart: ${stderr.trim().split('\n')[0] ?? ''}`);
}
