import { STORAGE } from '../backends';
import { shell } from '../chart/components/shell';
import { toolbox, TOOLBOX, toolboxBackendOf } from '../chart/components/toolbox';
import { Refusal } from '../model/diagnostics';
import { until } from '../model/steps/kubectl';
import { type Plan, sentences, type Step, when } from '../model/steps/plan';
import { FLEET, sh } from '../model/steps/shell';
import { KEY_FIELDS } from '../render/secrets/irreplaceable';
import {
  bucketInWords,
  inToolbox,
  leftOutOfBackups,
  printSaved,
  saveKeys,
  toolboxHasVolume,
  writeSaved,
} from './backup';
import {
  backupJob,
  backupUtility,
  carriesKeys,
  hasScript,
  marksBackups,
  retention,
  storageFlags,
} from './backup-job';
import { startClients, stopClients } from './clients';
import { commit } from './commit';
import { aboutSecondaries } from './geo';
import { storagesToRestore } from './gitaly';
import { storedCopiesOf } from './keys';
import { cannotDump } from './pg-dump';
import { chooseRegistryDump, dumpRegistry, loadRegistry, registryInRestore } from './registry-database';
import { afterRestore, beforeRestore, expectedErrors } from './restore-database';
import { versionName } from './route';
import { runnerAfterRestore, runnerBeforeRestore } from './runner';
import { deliver } from './secrets';
import { aboutSource, confirmStandby, fromSource, readsSourceSecrets, silence } from './standby';
import { Subject } from './subject';
import { resume, suspend } from './sync';

export function restorePlan(subject: Subject): Plan {
  subject.requireOwnDatabase();
  // No change of values reaches a suspended instance, and it may not be fit to resume before the restore.
  const addsVolume = !toolboxHasVolume(subject) && !subject.facts.suspended;
  const undo = sentences(
    addsVolume && "Take the toolbox's volume out again.",
    !subject.facts.backups && 'If you turned backups off for the restore, turn them on again.',
    runnerAfterRestore(subject),
  );
  return {
    title: `Restore ${subject.id} from a backup`,
    notes: [
      `This replaces the database, the repositories, the keys and the contents of the buckets. After a total loss, first let the instance install itself empty, at the version of the backup${marksBackups(subject) ? '' : ' and with no scheduled backups: those of the empty GitLab could push out the good ones'}.`,
      ...runnerBeforeRestore(subject),
      ...aboutSource(subject),
      ...cannotDump(subject),
      ...leftOutOfBackups(subject),
      ...storagesToRestore(subject),
      ...aboutSecondaries(
        subject,
        'Their replicas follow the restore at once, so pause replication first if they hold what you may still want. Afterwards give them the same keys, and reset their tracking databases.',
      ),
    ],
    phases: [
      {
        title: 'Prepare',
        steps: [
          ...confirmStandby(subject),
          ...chooseBackup(subject),
          ...chooseRegistryDump(subject),
          checkVersion(subject),
          checkScratchBucket(subject),
          ...beforeRestore(subject),
          ...when(addsVolume, addVolume(subject)),
          ...(readsSourceSecrets(subject) ? [] : keysAtSource(subject)),
        ],
      },
      { title: 'Stop', steps: [suspend(subject), ...stopClients(subject), ...keepPresent(subject)] },
      {
        title: 'Restore',
        steps: [
          restoreKeys(subject),
          restoreData(subject),
          ...loadRegistry(subject),
          ...afterRestore(subject),
          checkKeys(subject),
          ...silence(subject),
        ],
      },
      {
        title: 'Start',
        steps: [...startClients(subject), resume(subject, { note: undo }), ...reindex(subject)],
      },
    ],
  };
}

/** Or the provider would bring the wrong ones back, at its next refresh or after the next loss. */
function keysAtSource(subject: Subject): Step[] {
  const { facts, rendered, hostKeysSecret } = subject;
  return rendered.secrets
    .filter(({ name, madeBy }) => madeBy === 'user' && [facts.railsSecret, hostKeysSecret].includes(name))
    .map((need) => ({
      ...deliver(
        subject,
        [need],
        printSaved(subject, need.name, { kind: 'Secret', metadata: { name: need.name } }),
      ),
      title: `If the backup's keys differ, put them where ${need.name} comes from`,
      done: 'the source holds them. A later step writes them into the cluster.',
    }));
}

/** The toolbox knows the bucket's name even where only a Secret holds it. */
function listBucket(subject: Subject, variable: string, prefix: readonly string[] = []): string {
  const backend = toolboxBackendOf(subject.reader);
  // Storage that is wired by hand is of the kind that the toolbox is told, whatever the instance's provider.
  const storage = STORAGE.find(({ toolboxBackend }) => toolboxBackend === backend);
  if (!storage) {
    const known = STORAGE.map(({ toolboxBackend }) => toolboxBackend).join(', ');
    throw new Refusal(
      `${subject.id}: the toolbox cannot restore unless ${TOOLBOX.backups.objectStorage.backend.path} is one of ${known}.`,
    );
  }
  return sh`${[...subject.toolbox(), ...prefix, ...storage.listBucket(variable, storageFlags(subject))]}`;
}

function chooseBackup(subject: Subject): Step[] {
  const { source } = subject.member;
  const owner = source ? new Subject(source) : subject;
  const keep = owner.facts.backups && retention(owner);
  const job = backupJob(subject, fromSource(subject));
  const isMarked = hasScript(subject) && marksBackups(owner);
  const choose = {
    title: `Choose a backup from ${bucketInWords(owner.facts.buckets.backups)}`,
    note: sentences(
      isMarked &&
        'The first list has every archive. The second has those that are known to be complete, by database: after a total loss, the newest may be of the empty GitLab.',
      'Then set BACKUP_ID to its file name without _gitlab_backup.tar. If it was made with other keys than those in the cluster, set KEYS to the folder in which "plan backup" saved them.',
      keep &&
        `${source ? `On ${owner.id}` : 'Until GitLab is stopped'}, a scheduled run or "plan backup" deletes all but the newest ${keep}, so keep a copy elsewhere if yours is among the oldest.`,
    ),
    commands: [
      listBucket(subject, 'BACKUP_BUCKET_NAME', fromSource(subject)),
      ...when(isMarked, sh`${job} --list`),
    ],
    done: 'BACKUP_ID is set in this shell.',
  };
  const decrypt = {
    title: 'Decrypt the keys that the backup carries',
    note: 'Skip this if you have set KEYS, or if the cluster has the same keys. Set PRIVATE_KEY to the file with the private key of backup.recipient.',
    commands: [
      `KEYS=${sh`$(mktemp -d "$HOME"/${`${subject.facts.releaseName}-keys.XXXXXX`})`}`,
      `${sh`${job} --keys`} "\${BACKUP_ID:?}" | openssl cms -decrypt -binary -inform PEM -inkey "\${PRIVATE_KEY:?}" | tar -xf - -C "\${KEYS:?}"`,
      'wc -c "${KEYS:?}"/*',
    ],
    done: 'it lists two files, and neither is empty.',
  };
  return [choose, ...when(isMarked && carriesKeys(owner), decrypt), ...keysFromStore(subject)];
}

/** A standby's entries hold its own keys, and not its source's. */
function keysFromStore(subject: Subject): Step[] {
  const copies = storedCopiesOf(subject);
  const secrets = copies.map(({ reader }) => reader.metadata.name);
  return when(copies.length === KEY_FIELDS.length && !subject.member.source, {
    ...saveKeys(subject, 'KEYS', secrets),
    title: 'Take the keys from the store',
    note: `Skip this if you have set KEYS, or if the cluster has the same keys. These Secrets show the entries ${copies.map(({ entry }) => entry).join(' and ')}, which the fresh keys of a rebuilt cluster never replace.`,
    done: 'neither file is empty.',
  });
}

/** Not as "plan backup" does it: its Job may delete the backup to be restored, and it would set KEYS to these keys. */
const keepPresent = (subject: Subject): Step[] => [
  ...dumpRegistry(subject, { variable: 'REPLACED_REGISTRY_DUMP' }),
  {
    title: 'Back up what is about to be replaced',
    note: 'Skip this if you want none of the present data, or if it is too damaged. This step deletes no other backup. Keep the connection open until it ends. If it fails, empty /srv/gitlab/tmp/backups and backup_tars in the toolbox, or the restore unpacks on top of what is left.',
    ...inToolbox(subject),
  },
  { ...saveKeys(subject, 'REPLACED_KEYS'), title: 'Save the keys that are in the cluster now' },
];

const checkVersion = (subject: Subject): Step => ({
  title: 'Check that the backup is of the version that runs',
  note: `Only the same version and edition can restore it; this instance is ${versionName(subject.facts)} ${subject.facts.edition}. For an older backup, make a new instance at its version, with buckets of its own, copy the archive to its backups bucket, restore there, and upgrade that.`,
  commands: [
    `RUNNING=$(${sh`${subject.toolbox()} cat /srv/gitlab/VERSION`})`,
    'test "${BACKUP_ID##*_}" = "${RUNNING:?}" && echo same version',
  ],
  done: 'it prints "same version".',
});

function checkScratchBucket(subject: Subject): Step {
  const { tmp, backups } = subject.facts.buckets;
  return {
    title: 'Check the scratch bucket',
    note: sentences(
      `Before it empties a bucket, the restore copies it into ${bucketInWords(tmp)}. That needs room for all of them, and the copies stay until you delete them.`,
      tmp !== undefined &&
        tmp === backups &&
        'It is the backups bucket; set objectStorage.buckets.tmp to keep the two apart.',
    ),
    commands: [listBucket(subject, 'TMP_BUCKET_NAME')],
    done: 'it gives no error.',
  };
}

function addVolume(subject: Subject): Step {
  const { size, class: storageClass } = subject.instance.spec.backup.storage;
  const wait = sh`${subject.kubectl} wait pvc/${subject.chartName(toolbox)}-tmp`;
  return commit(subject, {
    title: 'Give the toolbox a volume',
    set: { [TOOLBOX.persistence.field]: { enabled: true, size, storageClass } },
    note: "It must hold about three times the archive, which is otherwise unpacked on the node's own disk.",
    commands: [
      `${wait} --for create --timeout 30m`,
      `${wait} ${sh`${until('.status.phase', 'Bound')}`}`,
      // The other workloads may never be ready on the data that is to be replaced.
      sh`${subject.kubectl} rollout status ${subject.toolboxDeployment} --timeout 15m`,
    ],
    done: 'both waits print "condition met", and the toolbox is "successfully rolled out".',
  });
}

function restoreKeys(subject: Subject): Step {
  const { kubectl, facts, hostKeysSecret, toolboxDeployment } = subject;
  const restarted = [toolboxDeployment, `deployment/${subject.chartName(shell)}`];
  return {
    title: 'Put back the Rails keys and the SSH host keys',
    note: sentences(
      subject.member.source
        ? "Skip this if the standby already has its source's keys."
        : 'Skip this if the backup is of this very installation, whose keys have not changed.',
      storedCopiesOf(subject).length > 0 &&
        !readsSourceSecrets(subject) &&
        'The store keeps the first keys that were copied to it. If the keys that you restore differ from those, replace them in the store too.',
    ),
    commands: [
      writeSaved(subject, facts.railsSecret),
      writeSaved(subject, hostKeysSecret),
      sh`${kubectl} rollout restart ${restarted}`,
      sh`${kubectl} rollout status ${toolboxDeployment} --timeout 15m`,
    ],
    done: 'both Secrets are "patched", and the toolbox is "successfully rolled out".',
  };
}

const restoreData = (subject: Subject): Step => ({
  title: 'Restore the archive',
  note: sentences(
    subject.facts.suspended &&
      !toolboxHasVolume(subject) &&
      "The toolbox has no volume, so its node's own disk must hold about three times the archive.",
    'Answer its questions, and keep the connection open.',
    expectedErrors(subject),
    registryInRestore(subject),
  ),
  commands: [sh`${backupUtility(subject, ['-it'], fromSource(subject))} --restore -t "\${BACKUP_ID:?}"`],
  done: 'it exits with status 0.',
});

const checkKeys = (subject: Subject): Step => ({
  title: 'Check that the keys fit the data',
  commands: [sh`${subject.toolbox()} gitlab-rake gitlab:doctor:secrets`],
  done: 'it reports a total of 0 rows affected.',
});

const reindex = ({ facts, id }: Subject): Step[] =>
  when(facts.stores.elasticsearch, {
    title: 'Connect advanced search again',
    note: 'The backup brought its own search settings, and no index.',
    commands: [sh`${FLEET} plan search ${id}`],
    done: 'you have followed that plan.',
  });
