import { setTimeout as sleep } from 'node:timers/promises';
import type { Subject } from '../plans/subject';
import { type Inquiry, type Status, statusOf } from './status';

const PAUSE = { first: 1000, longest: 60_000 };

/** Only the first problem counts, since those after it may go with it. */
const mayMend = ({ problems: [first] }: Status): boolean => first !== undefined && !first.isLasting;

/** Asks until each instance is healthy or needs somebody, or the time is up, which also ends the calls under way. */
export async function awaitStatus(
  subjects: readonly Subject[],
  inquiry: Inquiry,
  seconds: number,
  onWait: (awaited: readonly Status[]) => void,
): Promise<Status[]> {
  const deadline = AbortSignal.timeout(seconds * 1000);
  const look = (at: readonly Subject[]) => statusOf(at, { ...inquiry, deadline });
  let statuses = await look(subjects);
  for (let pause = PAUSE.first; ; pause = Math.min(2 * pause, PAUSE.longest)) {
    const awaited = statuses.filter(mayMend);
    if (awaited.length === 0 || deadline.aborted) return statuses;
    onWait(awaited);
    if (!(await sleep(pause, true, { signal: deadline }).catch(() => false))) return statuses;
    // A look that was cut short says less of what is wrong than the one before.
    const again = (await look(awaited.map(({ subject }) => subject))).filter(
      ({ problems }) => !deadline.aborted || problems.length === 0,
    );
    statuses = statuses.map((old) => again.find(({ subject }) => subject === old.subject) ?? old);
  }
}
