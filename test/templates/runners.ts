// Stand-ins for each forge's runner: they pick the jobs that an event starts, and run their shell steps.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { parse } from 'yaml';
import { CI_FILES } from '../../src/repo/scaffold/files';
import { TOKEN } from './mock-forge';

/** Not synchronous, since the forge answers from this process. */
const bash = (script, cwd, env) =>
  new Promise((resolve) =>
    execFile('bash', ['-eo', 'pipefail', '-c', script], { cwd, env }, (error, stdout, stderr) =>
      resolve({ passed: !error, log: stdout + stderr }),
    ),
  );

const configIn = (checkout, forge) => parse(readFileSync(join(checkout, CI_FILES[forge]), 'utf8'));

async function github({ checkout, api, env, branch, target, before, fork, schedule, state = 'open' }) {
  const workflow = configIn(checkout, 'github');
  const context = {
    event_name: target ? 'pull_request' : schedule ? 'schedule' : 'push',
    ref: target ? 'refs/pull/12/merge' : `refs/heads/${branch}`,
    repository: 'ops/fleet',
    token: fork ? 'read-only' : TOKEN,
    event: {
      before,
      repository: { default_branch: 'main' },
      pull_request: target && {
        number: 12,
        state,
        head: { repo: { full_name: fork ? 'me/fleet' : 'ops/fleet' } },
      },
    },
  };
  // The expressions that the workflows use are also JavaScript.
  const evaluate = (expression) =>
    runInNewContext(expression.replace(/^\$\{\{|\}\}$/g, ''), {
      github: context,
      cancelled: () => false,
      format: (text, value) => text.replace('{0}', value),
    });
  const job = Object.values(workflow.jobs).find((each) => evaluate(each.if));
  if (!job) return undefined;

  const result = { passed: true, log: '' };
  for (const step of job.steps.filter(({ run }) => run)) {
    if (!(step.if ? evaluate(step.if) : result.passed)) continue;
    const { passed, log } = await bash(step.run, checkout, {
      GITHUB_API_URL: api,
      GITHUB_REPOSITORY: context.repository,
      GITHUB_REPOSITORY_OWNER: 'ops',
      GITHUB_BASE_REF: target ?? '',
      GITHUB_REF_NAME: target ? '12/merge' : branch,
      GITHUB_STEP_SUMMARY: join(checkout, '.git/summary.md'),
      ...workflow.env,
      ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, evaluate(value)])),
      ...env,
    });
    result.passed &&= passed || step['continue-on-error'] === true;
    result.log += log;
  }
  return result;
}

async function gitlab({ checkout, api, env, host, branch, target, before, fork, schedule }) {
  const config = configIn(checkout, 'gitlab');
  const project = fork ? 'me/fleet' : 'ops/fleet';
  const request = {
    CI_PIPELINE_SOURCE: 'merge_request_event',
    CI_MERGE_REQUEST_IID: '12',
    CI_MERGE_REQUEST_PROJECT_ID: '3',
    CI_MERGE_REQUEST_PROJECT_PATH: 'ops/fleet',
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: target,
  };
  const predefined = {
    CI_API_V4_URL: `${api}/api/v4`,
    CI_DEFAULT_BRANCH: 'main',
    CI_PROJECT_ID: '3',
    CI_PROJECT_PATH: project,
    CI_PROJECT_URL: `${api}/${project}`,
    CI_REPOSITORY_URL: `file://${host}/${project}.git`,
    CI_COMMIT_BEFORE_SHA: before ?? '0'.repeat(40),
    ...(target ? request : { CI_PIPELINE_SOURCE: schedule ? 'schedule' : 'push', CI_COMMIT_BRANCH: branch }),
    ...(fork ? {} : { FLEET_COMMENT_TOKEN: TOKEN }),
    ...(schedule ? { FLEET_PATCH_TOKEN: TOKEN } : {}),
  };
  const holds = (rule) => runInNewContext(rule.if.replaceAll('$', 'its.'), { its: predefined });
  const job = Object.values(config).find(({ rules }) => rules?.some(holds));
  if (!job) return undefined;

  const variables = { ...predefined, ...config[job.extends].variables, ...env };
  const { passed, log } = await bash(job.script.join('\n'), checkout, variables);
  const after = await bash(job.after_script?.join('\n') ?? '', checkout, {
    ...variables,
    CI_JOB_STATUS: passed ? 'success' : 'failed',
  });
  return { passed, log: log + after.log };
}

export const RUNNERS = { github, gitlab };
