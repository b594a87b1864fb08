import { adoption } from './adopt';
import { firstInstall, upgrade } from './install';
import { changeOfProvider, rotation, suspension } from './operate';
import { rebuild } from './rebuild';
import { removalOfAll, retirement } from './retire';

/** The life of the sample fleet under any sync tool. Each test goes on from where the last one ended. */
export function lifecycles(fleet) {
  for (const stage of [
    firstInstall,
    upgrade,
    suspension,
    rotation,
    changeOfProvider,
    retirement,
    adoption,
    rebuild,
    removalOfAll,
  ])
    stage(fleet);
}
