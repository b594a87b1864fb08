import { keyAt } from '../../../chart';
import { locateIn } from '../../../model/images';
import {
  comes,
  comesOrGoes,
  type Entry,
  goes,
  harmless,
  ruled,
  type Test,
  VALUES,
} from '../accounting/entries';

/** On each side it is the chart's own repository, or the place of that in the side's mirror. */
const followsTheMirror: Test = ({ path, before, after, facts }) =>
  facts.some(({ mirror }) => mirror !== undefined) &&
  [before, after].every((repository, side) => {
    const { mirror } = facts[side] ?? {};
    const source = keyAt(path.slice(1))?.traits.listed;
    return (
      repository === undefined || (typeof source === 'string' && repository === locateIn(mirror)(source))
    );
  });

const isSwitched: Test = ({ facts: [before, after] }) => before.networkPolicy !== after.networkPolicy;

const leavesWithRunner: Test = ({ object = '', facts: [, after] }) =>
  /\.(runner|jobs)$/.test(object) && !after.bundled?.includes('runner');

export const MIRRORED_VALUES: readonly Entry[] = [ruled(`${VALUES}.**.repository`, followsTheMirror)];

/** Ours, since the user's own objects have been decided. Any other change may cut a connection, and is not judged. */
export const NETWORK_POLICIES: readonly Entry[] = [
  ruled('NetworkPolicy', (found) => comesOrGoes(found) && isSwitched(found)),
  ruled('NetworkPolicy', (found) => goes(found) && leavesWithRunner(found)),
  // Beside a default deny, one more policy only lets its pods through.
  harmless('NetworkPolicy', (found) => comes(found) && found.facts[0].networkPolicy === true),
];
