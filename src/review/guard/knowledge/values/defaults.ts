import { GITALY_TOKENS } from '../../../../chart/components/gitaly';
import { getIn, type Path, toPath } from '../../../../model/json';
import { addressOf, reach } from '../../accounting/entries';

/** The chart's defaults where data is at stake, or where a switch is off unless stated. Charts 8 to 10 agree. */
const DEFAULTS: readonly (readonly [pattern: string, value: unknown])[] = [
  ['gitlab.{gitaly,toolbox,toolbox.backups.cron}.persistence.accessMode', 'ReadWriteOnce'],
  ['gitlab.{gitaly,toolbox,toolbox.backups.cron}.persistence.subPath', ''],
  ['gitlab.{gitaly,toolbox,toolbox.backups.cron}.persistence.matchExpressions', []],
  ['gitlab.toolbox.backups.cron.extraArgs', ''],
  ['gitlab.toolbox.backups.objectStorage.backend', 's3'],
  ['shared-secrets.env', 'production'],
  ['global.gitaly.external', []],
  ...GITALY_TOKENS.map(({ reference: { key } }) => [key.path, key.traits.implied] as const),
  [
    '{registry,global.kas,global.gitaly,gitlab.{webservice,sidekiq,gitlab-shell,toolbox,migrations}}.enabled',
    true,
  ],
  ['global.appConfig.{lfs,artifacts,uploads,packages}.enabled', true],
  [
    'global.appConfig.{externalDiffs,terraformState,ciSecureFiles,dependencyProxy,object_store}.enabled',
    false,
  ],
  ['global.{geo,praefect,pages,pages.objectStore,pages.localStore,openbao}.enabled', false],
  ['{registry.database,gitlab.toolbox.persistence,gitlab.toolbox.backups.cron}.enabled', false],
  ['{{gitlab-zoekt,openbao}.install,global.application.create,gitlab.toolbox.backups.cron.suspend}', false],
];

export function chartDefault(path: Path): unknown {
  const address = addressOf(path);
  return DEFAULTS.find(([pattern]) => reach(pattern, address) === path.length)?.[1];
}

/** Whether a switch is surely off. One that is left to the chart is so only if its default is known. */
export function isOff(values: unknown, path: string): boolean {
  const stated = getIn(values, path);
  return (stated === undefined ? chartDefault(toPath(path)) : stated) === false;
}
