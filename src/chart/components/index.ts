import type { Settings } from '../../model/settings';
import type { Component, Duty, Route } from '../component';
import type { Key } from '../key';
import type { Reader } from '../reader';
import { INIT_IMAGES } from './common';
import { exporter } from './exporter';
import { geoLogCursor } from './geo-logcursor';
import { gitaly } from './gitaly';
import { kas } from './kas';
import { mailroom } from './mailroom';
import { migrations } from './migrations';
import { pages } from './pages';
import { praefect } from './praefect';
import { registry } from './registry';
import { registryMigrations } from './registry-migrations';
import { runner } from './runner';
import { sharedSecrets } from './shared-secrets';
import { shell } from './shell';
import { sidekiq } from './sidekiq';
import { spamcheck } from './spamcheck';
import { toolbox } from './toolbox';
import { upgradeCheck } from './upgrade-check';
import { webservice } from './webservice';
import { zoekt } from './zoekt';

export const COMPONENTS: readonly Component[] = [
  webservice,
  sidekiq,
  toolbox,
  migrations,
  geoLogCursor,
  shell,
  gitaly,
  exporter,
  praefect,
  registry,
  registryMigrations,
  kas,
  pages,
  mailroom,
  spamcheck,
  zoekt,
  runner,
  sharedSecrets,
  upgradeCheck,
];

export const ROUTES: readonly Route[] = COMPONENTS.flatMap(({ route }) => route ?? []);

/** GitLab's own, and that of each component which the instance gives a domain. */
export const routesOf = ({ domains }: Settings): Route[] =>
  ROUTES.filter(({ field }) => field === 'gitlab' || domains?.[field] !== undefined);

/** The chart has no one value for its registry, so these are the keys that name each repository. */
export const imageKeys = (release: Reader): Key[] => [
  ...INIT_IMAGES.map(({ repository }) => repository),
  ...COMPONENTS.flatMap((component) => component.images(release)),
];

export const componentsOn = (release: Reader): Component[] =>
  COMPONENTS.filter((component) => component.isOn(release));

/** The components that run in a release and have this duty. */
export const onDuty = (duty: Duty, release: Reader): Component[] =>
  componentsOn(release).filter(({ duties }) => duties.includes(duty));

export const mainObjectName = (component: Component, release: Reader): string =>
  `${release.name}-${component.app(release)}`;

/** Whether a component is on, whatever the values that only the cluster can read. */
export const isSurelyOn = (component: Component, release: Reader): boolean =>
  component.isOn(release.withHiddenSwitchesOff());
