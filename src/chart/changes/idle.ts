import { isHidden } from '../../model/hidden';
import { BUNDLED_SERVICES, type BundledService, DATA_SERVICE_SWITCHES } from '../bundled';
import type { Component } from '../component';
import { COMPONENTS } from '../components';
import { gitaly } from '../components/gitaly';
import { ahead, type Case, harmless, notJudged, staysOff, type Test } from '../entries';
import { CERT_MANAGER, GLOBAL_OPENBAO, INSTALL_CERT_MANAGER, MINIO } from '../keys/bundled';
import { GATEWAY_API } from '../keys/routing';
import { anyOf } from '../patterns';

const OF_SOME_CHARTS = [
  ...DATA_SERVICE_SWITCHES,
  CERT_MANAGER.install,
  INSTALL_CERT_MANAGER,
  GATEWAY_API.enabled,
  GATEWAY_API.installEnvoy,
  GATEWAY_API.configureCertmanager,
  MINIO.gatewayRoute.enabled,
];

/** We turn off what a chart bundles, and each generation bundles other things. */
const followsTheChart: Test = ({ before, after, facts }) =>
  !before && !after && facts[0].chart !== facts[1].chart;

const isNoSwitch = ({ switches }: BundledService, { path }: Case): boolean =>
  !switches.some((key) => key.path === path.slice(1).join('.'));

/** A service that holds data goes by the facts, which know whether GitLab uses it. */
const staysUnbundled =
  (service: BundledService): Test =>
  (found) =>
    isNoSwitch(service, found) &&
    (service.data
      ? found.facts.every(
          ({ bundled, bundledVolumes }) =>
            !bundled?.includes(service.name) && !bundledVolumes?.[service.name],
        )
      : staysOff(...service.switches)(found));

/** Gitaly's volumes have rules of their own, which know of its storages and of Praefect. */
export const hasPlainVolumes = (component: Component): boolean =>
  component.volumes.length > 0 && component !== gitaly;

/** The rule on volumes says what there is to say of a component with volumes that is turned on or off. */
const isIdle =
  (component: Component): Test =>
  ({ releases }) =>
    releases[hasPlainVolumes(component) ? 'some' : 'every']((release) => release.isSurelyOff(component));

const valuesOf = ({ subchart }: BundledService): string =>
  subchart === MINIO.path ? '{global.minio,minio,gitlab.*.minio,registry.minio}' : subchart;

/** The settings of what does not run have no effect. */
export const IDLE_CHANGES = ahead(
  // No rule can read a switch that comes from the cluster.
  notJudged(
    '{{global.minio,registry.database,**.backups.cron,**.persistence}.enabled,{postgresql,redis}.install}',
    ({ before, after }) => [before, after].some(isHidden),
  ),
  harmless(anyOf(...OF_SOME_CHARTS), followsTheChart),
  ...BUNDLED_SERVICES.map((service) => harmless(valuesOf(service), staysUnbundled(service))),
  harmless(GLOBAL_OPENBAO.path, staysOff(GLOBAL_OPENBAO.enabled)),
  // The chart reads the names of Gitaly's storages whether Gitaly runs or not.
  ...COMPONENTS.filter((each) => each !== gitaly).map((each) => harmless(each.values.path, isIdle(each))),
);
