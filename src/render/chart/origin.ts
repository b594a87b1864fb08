import type { FinalValues } from '../../model/chart-values';
import { overlaps, type PathLike, toPath } from '../../model/json';

/** The field that had the last word on any of these chart values, which is where to report them. */
export function fieldBehind({ assignments }: FinalValues, ...paths: PathLike[]): PathLike {
  const last = assignments.findLast(
    ({ path, field }) => field && paths.some((wanted) => overlaps(path, toPath(wanted))),
  );
  return last?.field ?? 'helm.values';
}
