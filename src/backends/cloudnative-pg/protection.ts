import type { Draft } from '../../model/draft';
import { type JsonMap, listAt, textAt } from '../../model/json';
import { manifestOf } from '../../model/resource';
import { k8s } from '../common/k8s';
import { IF_FOLDER_IS_TAKEN } from '../common/postgres-archive';

const FILE = 'sitecustomize.py';

/** The operator mounts the Cluster's projected volume at `/projected`, and the plugin's sidecar gets every mount. */
const FOLDER = 'archive-protection';

/**
 * The plugin asks whether a folder is free only before it archives WAL, and takes base backups and prunes regardless.
 * The operator keeps a marker in a new database until its first WAL has been archived. Python runs this file before
 * each of Barman's commands, so the two that write wait for that proof.
 */
const SCRIPT = `import os, sys, time

def is_unproven():
    return os.path.exists(os.environ["PGDATA"] + "/.check-empty-wal-archive")

command = os.path.basename(sys.argv[0])
if command == "barman-cloud-backup":
    # The first backup is asked for at once, before the first WAL is due.
    deadline = time.time() + int(os.environ.get("FIRST_WAL_SECONDS", 600))
    while is_unproven() and time.time() < deadline:
        time.sleep(1)
if command in ("barman-cloud-backup", "barman-cloud-backup-delete") and is_unproven():
    print("Refused, because this database has archived no WAL yet. ${IF_FOLDER_IS_TAKEN}", file=sys.stderr, flush=True)
    os._exit(1)
`;

export const isProtected = (cluster: unknown): boolean =>
  listAt(cluster, 'spec.projectedVolumeTemplate.sources').some((source) =>
    textAt(source, 'configMap.name')?.endsWith(FOLDER),
  );

/** Keeps a new database from writing into, or pruning, the archive of a lost one. */
export function protection(
  draft: Draft,
  cluster: string,
): { env: { name: string; value: string }[]; volume?: JsonMap } {
  if (draft.instance.spec.postgres.archive?.protect === false) return { env: [] };
  const name = `${cluster}-${FOLDER}`;
  draft.resources.push({
    manifest: manifestOf(k8s.KubeConfigMap, { metadata: draft.metadata(name), data: { [FILE]: SCRIPT } }),
    placement: 'backends',
    retained: true,
  });
  return {
    env: [{ name: 'PYTHONPATH', value: `/projected/${FOLDER}` }],
    volume: { sources: [{ configMap: { name, items: [{ key: FILE, path: `${FOLDER}/${FILE}` }] } }] },
  };
}
