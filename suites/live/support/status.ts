import { eventually, MINUTE } from './programs';

/** Repeats `status` until a check of its JSON passes. A failure shows all of it. */
export const expectStatus = (fleet, args, check) =>
  eventually(async () => {
    const {
      stdout,
      code = 0,
      message,
    } = await fleet.cli(['status', ...args, '--context', 'default=live', '--format', 'json']).then(
      (stdout) => ({ stdout }),
      (error) => error,
    );
    if (!stdout) throw new Error(message);
    try {
      const statuses = JSON.parse(stdout);
      check(statuses);
      expect(code).toBe(statuses.some(({ problems }) => problems.length > 0) ? 1 : 0);
    } catch (error) {
      throw new Error(`${error.message}\n\nstatus ${args.join(' ')} printed:\n${stdout}`, { cause: error });
    }
  }, 3 * MINUTE);

/** No pod can be entered here, so the migrations are left out. */
export async function expectRunning(fleet, names, chart = expect.any(String)) {
  for (const name of names)
    await expectStatus(fleet, [name, '--no-migrations'], ([status]) =>
      expect(status).toMatchObject({
        state: 'healthy',
        commit: { deployed: fleet.commit, isCurrent: true },
        chart: { deployed: chart },
      }),
    );
}
