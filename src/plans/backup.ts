import { TOOLBOX } from '../chart/components/toolbox';
import { databasesInNoBackup } from '../chart/side-databases';
import { isHidden, placeOf } from '../model/hidden';
import { type Plan, sentences, type Step } from '../model/steps/plan';
import { sh } from '../model/steps/shell';
import { bucketArguments } from '../render/chart/backup';
import { BUCKET_PASSED_OVER, COMPLETE } from '../render/chart/backup-script';
import {
  BACKUP_CONTAINER,
  backupCronJob,
  backupJob,
  backupUtility,
  bucketsOf,
  carriesKeys,
  hasScript,
  marksBackups,
  retention,
  scheduledArgs,
} from './backup-job';
import { homesInWords } from './keys';
import { cannotDump } from './pg-dump';
import { dumpRegistry, registryInBackup } from './registry-database';
import type { Subject } from './subject';

export function backupPlan(subject: Subject): Plan {
  subject.requireOwnDatabase();
  return {
    title: `Back up ${subject.id}`,
    notes: [
      `A backup holds the database, the repositories and the buckets, ${carriesKeys(subject) ? 'and the keys that decrypt them, encrypted to backup.recipient' : 'but not the keys that decrypt them'}. Only the GitLab version and edition that made it can restore it.`,
      ...cannotDump(subject),
      ...leftOutOfBackups(subject),
      unreadBuckets(subject),
    ],
    phases: [{ title: 'Back up', steps: [...takeBackup(subject), saveKeys(subject)] }],
  };
}

/** For the notes of a plan that relies on a backup. */
export const leftOutOfBackups = ({ reader }: Subject): string[] =>
  databasesInNoBackup(reader).map(
    ({ title, loss, remedy }) =>
      `No backup holds ${title}, so a restore does not bring back ${loss}. ${remedy}`,
  );

export function bucketInWords(name: string | undefined): string {
  if (name === undefined) return "the chart's default bucket";
  return isHidden(name) ? `the bucket named in ${placeOf(name)}` : `the bucket ${name}`;
}

export const toolboxHasVolume = (subject: Subject): boolean =>
  subject.reader.isOn(TOOLBOX.persistence.enabled);

function unreadBuckets(subject: Subject): string {
  const buckets = bucketsOf(subject).used.join(', ');
  if (marksBackups(subject))
    return `The backup fails, and deletes no older one, unless it can read the buckets for ${buckets}.`;
  return sentences(
    `The toolbox leaves out a bucket that it cannot read, and still reports success. It must read those for ${buckets}.`,
    subject.facts.backups &&
      `The CronJob does not notice, so no alert fires${retention(subject) ? ', and such backups push out the complete ones' : ''}. With backup.enabled, and no extraArgs in helm.values, it fails instead.`,
  );
}

const UNCHECKED = `it prints "[DONE] Backup can be found at", and no "${BUCKET_PASSED_OVER}" for a bucket that you use. Note the file name.`;

const CHECKED = `it prints "${COMPLETE}". Note the ID that follows.`;

/** A backup in the toolbox pod, which deletes no other. */
export function inToolbox(subject: Subject, withJob = hasScript(subject)): Pick<Step, 'commands' | 'done'> {
  const buckets = bucketArguments(subject.instance, subject.reader);
  return withJob
    ? { commands: [sh`${backupJob(subject)} ${buckets}`], done: CHECKED }
    : { commands: [sh`${backupUtility(subject)}`], done: UNCHECKED };
}

/** An old release, which is yet to be adopted, may have neither our CronJob nor our toolbox's logins. */
export function takeBackup(subject: Subject, { ofOldRelease = false } = {}): Step[] {
  const step = makeArchive(subject, ofOldRelease);
  const note = sentences(step.note, !ofOldRelease && registryInBackup(subject));
  return [...dumpRegistry(subject, { always: ofOldRelease }), { ...step, note }];
}

/** Prefers the CronJob, which has a volume of its own and outlives a lost connection. */
function makeArchive(subject: Subject, ofOldRelease: boolean): Step {
  const { kubectl, facts } = subject;
  const title = `Back up to ${bucketInWords(facts.buckets.backups)}`;
  if (ofOldRelease || !facts.backups) {
    const note = sentences(
      'Keep the connection open until it ends.',
      !toolboxHasVolume(subject) &&
        "The archive is assembled on the node's own disk, which a large instance can fill.",
      !facts.backups && 'With backup.enabled, this step uses the volume of the backup CronJob.',
    );
    return { title, note, ...inToolbox(subject, !ofOldRelease && hasScript(subject)) };
  }
  const keep = retention(subject);
  const skipped = [...scheduledArgs(subject).matchAll(/--skip\s+["']?([\w,]+)/g)]
    .flatMap(([, parts = '']) => parts.split(','))
    .filter((part) => !bucketsOf(subject).foreign.includes(part));
  return {
    title,
    note: sentences(
      keep &&
        `Like a scheduled run, this deletes all but the newest ${keep} backups${marksBackups(subject) ? ' of this database' : ''}.`,
      skipped.length > 0 &&
        `It leaves out ${skipped.join(', ')}, as the CronJob's arguments say, so back that up in your own way too.`,
      'The wait does not end if the Job fails, so ask "gitlab-fleet status" if it takes too long.',
    ),
    commands: [
      sh`JOB=${facts.releaseName}-backup-$(date +%s)`,
      sh`${kubectl} create job "$JOB" --from ${backupCronJob(subject)}`,
      sh`${kubectl} wait "job/$JOB" --for condition=Complete --timeout 12h`,
      sh`${kubectl} logs "job/$JOB" -c ${BACKUP_CONTAINER}`,
    ],
    done: marksBackups(subject) ? CHECKED : UNCHECKED,
  };
}

export const SAVED_RAILS_KEYS = 'secrets.yml';
const SAVED_HOST_KEYS = 'host-keys.json';

export const printRailsKeys = ({ kubectl, facts }: Subject, secret = facts.railsSecret): string =>
  sh`${kubectl} get secret/${secret} -o ${'go-template={{index .data "secrets.yml" | base64decode}}'}`;

/** A fresh private folder outside the repository: the keys can neither be committed nor overwrite better ones. */
export function saveKeys(subject: Subject, variable = 'KEYS', from: readonly string[] = []): Step {
  const { kubectl, facts } = subject;
  const [railsSecret = facts.railsSecret, hostKeysSecret = subject.hostKeysSecret] = from;
  const folder = `"\${${variable}:?}"`;
  const template = `${facts.releaseName}-${variable.toLowerCase()}.XXXXXX`;
  return {
    title: 'Save the Rails keys and the SSH host keys',
    note: sentences(
      homesInWords(subject),
      'Without the Rails keys, CI variables, tokens and second factors cannot be read again.',
    ),
    commands: [
      `${variable}=${sh`$(mktemp -d "$HOME"/${template})`}`,
      `${printRailsKeys(subject, railsSecret)} > ${folder}/${SAVED_RAILS_KEYS}`,
      `${sh`${kubectl} get secret/${hostKeysSecret} -o ${'jsonpath={.data}'}`} > ${folder}/${SAVED_HOST_KEYS}`,
      `wc -c ${folder}/*`,
    ],
    done: 'neither file is empty, and the folder is in your vault, apart from the backups.',
  };
}

/**
 * Prints saved keys as the `data` of a JSON object. They go through pipes, so no process has them in its arguments.
 * A file that is missing or empty prints nothing, which the next command refuses.
 */
export function printSaved({ facts }: Subject, secret: string, fields: object = {}): string {
  const [filter, file, data] =
    secret === facts.railsSecret
      ? ['base64', SAVED_RAILS_KEYS, '{"secrets.yml":"&"}']
      : ['cat', SAVED_HOST_KEYS, '&'];
  const object = JSON.stringify({ ...fields, data: null }).replace(/null}$/, `${data}}`);
  return `${filter} < "\${KEYS:?}"/${file} | tr -d '\\r\\n' | ${sh`sed ${`s/..*/${object}/`}`}`;
}

export const writeSaved = (subject: Subject, secret: string): string =>
  `${printSaved(subject, secret)} | ${sh`${subject.kubectl} patch secret/${secret} --type merge --patch-file /dev/stdin`}`;
