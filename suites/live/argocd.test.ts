import { lifecycles } from './lifecycles';
import { argocd } from './support/argocd';
import { LiveFleet } from './support/fleet';

lifecycles(new LiveFleet(argocd()));
