import * as z from 'zod';
import { backupJob } from '../plans/backup-job';
import { NoAnswer } from './kubectl';
import type { View } from './problem';

const answer = z.object({
  /** The version of the toolbox that was asked. */
  deployed: z.string(),
  run: z.object({
    result: z.enum(['started', 'failed', 'complete']),
    reason: z.string(),
    version: z.string(),
    startedAt: z.iso.datetime(),
  }),
});

export type LastRun = z.infer<typeof answer>;

export const askLastRun = ({ subject }: View): string[] => [...backupJob(subject).slice(1), '--last-run'];

/** What the job last wrote into the bucket. Nothing if the toolbox does not tell. */
export async function lastRun(view: View): Promise<LastRun | undefined> {
  try {
    return answer.safeParse(JSON.parse(await view.kubectl.run(askLastRun(view)))).data;
  } catch (error) {
    if (error instanceof NoAnswer || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
