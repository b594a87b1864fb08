import { HOST_KEYS } from '../components/shell';
import { blocks, type Entry, harmless, notJudged, type Sides, warns } from '../entries';
import { unknownIn } from '../outcome';

/** The Secret in which the chart has generated the SSH host keys. */
export const usualHostKeys = ([{ releaseName = '' }]: Sides): string => `${releaseName}-${HOST_KEYS.suffix}`;

const OTHER_HOST_KEYS = {
  rule: 'host-keys',
  when: 'The SSH host keys change',
  harm: 'with other SSH host keys every client refuses the server',
  fix: 'Make sure that the new Secret holds the keys that are in use.',
  fields: ['secrets.hostKeysSecret'],
};

/** The keys, and the volumes of anything else. */
export const OTHER_DATA_CHANGES: readonly Entry[] = [
  blocks(unknownIn('keys', 'the keys that open the database'), '{global.railsSecrets,shared-secrets.env}'),
  harmless('global.shell.hostKeys.secret', ({ before, after, facts }) =>
    [before, after].every((name) => name === undefined || name === usualHostKeys(facts)),
  ),
  warns(OTHER_HOST_KEYS, 'global.shell.hostKeys'),
  notJudged('{openbao.install,global.openbao.enabled}', ({ after }) => after === true),
  blocks(
    unknownIn('volume', 'the secrets that OpenBao keeps'),
    '{openbao.{install,config},global.openbao.{enabled,psql}}',
  ),
  blocks(
    unknownIn('volume', 'a volume'),
    '**.{persistence,persistentVolume,volumeClaimTemplates,indexStorage}',
  ),
];
