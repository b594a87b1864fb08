import { satisfies } from 'semver';
import { getIn, textAt } from '../../model/json';
import { runsRegistry } from '../../model/registry-database';
import { BACKS_UP_DATABASE } from './generations';

/** A database beside GitLab's own, which the toolbox dumps only if it is given a login for it. */
export interface SideDatabase {
  readonly title: string;
  readonly loss: string;
  /** The value that turns it on. */
  readonly on: string;
  /** How to have it backed up. */
  readonly remedy: string;
}

const SIDE_DATABASES = [
  {
    key: 'registry',
    on: 'registry.database.enabled',
    title: "the registry's database",
    loss: 'its tags and manifests',
  },
  { key: 'openbao', on: 'global.openbao.enabled', title: "OpenBao's database", loss: 'the secrets in it' },
] as const;

const OWN_LOGIN =
  "Use the field registry.database. The toolbox then gets the registry's own login, except in the cases listed in node_modules/gitlab-fleet/docs/registry-database.md.";

export const canBackUp = (database: keyof typeof BACKS_UP_DATABASE, chart: string): boolean =>
  satisfies(chart, BACKS_UP_DATABASE[database], { includePrerelease: true });

/** Those that a release uses, and that its backups leave out or its restores cannot put back. */
export function databasesInNoBackup(chart: string, values: unknown): SideDatabase[] {
  return SIDE_DATABASES.flatMap(({ key, ...database }) => {
    const isOn = Boolean(getIn(values, database.on)) && getIn(values, database.on) !== 'false';
    const login = `gitlab.toolbox.backups.${key}.database`;
    const isAble = canBackUp(key, chart);
    const hasLogin = ['backupUser', 'restoreUser'].every((user) => textAt(values, `${login}.${user}`));
    if (key === 'registry' && !runsRegistry(values)) return [];
    if (!isOn || (isAble && hasLogin)) return [];
    const remedy = isAble
      ? `Set backupUser, restoreUser and password under ${login}, or dump it yourself with each backup.`
      : 'Dump it yourself with each backup.';
    if (key !== 'registry') return { ...database, remedy };
    const commands = `${remedy} "gitlab-fleet plan backup" has the commands.`;
    return { ...database, remedy: isAble ? `${commands} ${OWN_LOGIN}` : commands };
  });
}
