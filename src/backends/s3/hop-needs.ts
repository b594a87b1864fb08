import { gitlabNotes, type HopNeed } from '../../chart/hop-needs';
import type { Settings } from '../../model/settings';

/** Whether we write the registry's storage document. */
const composesRegistry = ({ objectStorage, secrets }: Settings): boolean =>
  !objectStorage?.custom && !objectStorage?.existing?.registry && secrets.provider !== 'existing';

export const hopNeeds: readonly HopNeed[] = [
  {
    id: 'signed-headers',
    since: '17.4',
    need: 'any proxy in front of the S3 server to leave signed headers alone',
    action:
      'Uploads now sign Accept-Encoding. Make sure that nothing on the way to the endpoint rewrites it.',
    source: gitlabNotes(17),
    applies: (_, { objectStorage }) => objectStorage?.endpoint !== undefined,
  },
  {
    id: 'registry-driver',
    since: '19.0',
    need: "a storage document that suits the registry's new S3 driver",
    action:
      'For an S3 clone, give regionendpoint its scheme and add checksum_disabled: true. On AWS, clients that are redirected must reach the regional host name.',
    source: gitlabNotes(19),
    applies: ({ domains }, spec) => domains.registry !== undefined && !composesRegistry(spec),
  },
];
