// What the restore plan does otherwise on a standby. Nothing here is run against the source's cluster.
import { type Step, when } from '../model/steps/plan';
import { sh } from '../model/steps/shell';
import { sharesStore } from '../render/replicas/common';
import type { Subject } from './subject';

const BUCKET = 'BACKUP_BUCKET_NAME';

/** Has the one command that follows it in the toolbox read the source's backups. The release never names that bucket. */
export const fromSource = ({ member: { source } }: Subject): string[] =>
  when(source, 'env', `${BUCKET}=${source?.facts.buckets.backups ?? ''}`);

/** Whether the place from which its Secrets come is the source's as well, and so not for a drill to write. */
export const readsSourceSecrets = ({ facts, member: { source } }: Subject): boolean =>
  source !== undefined && sharesStore(facts, source.facts);

export const aboutSource = ({ member: { source } }: Subject): string[] =>
  when(
    source,
    `This is a standby of ${source?.instance.id ?? ''}. Two commands read that instance's backups bucket, one to list it and one to fetch the archive. No command changes that instance. The keys must be those that "plan backup" saves there.`,
  );

/** The source may have the same namespace and release name in another cluster. */
export function confirmStandby(subject: Subject): Step[] {
  const { source } = subject.member;
  if (!source) return [];
  return [
    {
      title: `Confirm that kubectl reaches the standby, and not ${source.instance.id}`,
      commands: [
        `OWN_BUCKET=$(${sh`${subject.toolbox()} printenv ${BUCKET}`})`,
        `test "\${OWN_BUCKET:?}" != ${sh`${source.facts.buckets.backups ?? ''}`} && echo standby`,
      ],
      done: 'it prints "standby".',
    },
  ];
}

/** Silent Mode does not cover advanced search, whose address in the restored settings is the source's. */
export function silence(subject: Subject): Step[] {
  const search = when(
    subject.facts.edition === 'ee',
    'elasticsearch_indexing: false',
    'elasticsearch_search: false',
  );
  const settings = ['silent_mode_enabled: true', ...search].join(', ');
  return when(subject.member.source, {
    title: 'Keep the copy from acting as its source',
    note: "It would send the source's mail and webhooks, push to its mirrors and write to its search index. If the standby takes over for good, turn Silent Mode off under Admin > Settings > General.",
    commands: [subject.rails(`::Gitlab::CurrentSettings.update!(${settings})`)],
    done: 'it exits with status 0. Do not start GitLab otherwise.',
  });
}
