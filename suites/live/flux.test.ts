import { lifecycles } from './lifecycles';
import { flux } from './support/flux';
import { LiveFleet } from './support/fleet';

lifecycles(new LiveFleet(flux()));
