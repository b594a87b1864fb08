// How a store spells itself as one of pgBackRest's repositories.

/** The last of the four that it can have, so that one which a user's patch has added keeps its place. */
export const REPOSITORY = 'repo4';

/** Where the files of its configuration are mounted. It reads each whose name ends in `.conf`. */
export const CONFIGURATION = '/etc/pgbackrest/conf.d';

export const LOGIN = { suffix: 'pg-archive', format: 'repository', key: 'login.conf' } as const;

/**
 * An option may stand only once in a section, and `[global]` is the operator's. The stanza's section beats that one,
 * and the operator runs `info` with no stanza.
 */
export const loginSections = (lines: readonly string[]): string[] =>
  ['[db]', '[global:info]'].flatMap((section) => [section, ...lines]);

export const option = (name: string, value: string): string => `${REPOSITORY}-${name}=${value}`;
