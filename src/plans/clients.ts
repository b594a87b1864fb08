import { onDuty } from '../chart/components';
import { sidekiq } from '../chart/components/sidekiq';
import { CRON, toolbox } from '../chart/components/toolbox';
import { webservice } from '../chart/components/webservice';
import { mergePatch } from '../model/steps/kubectl';
import { type Step, when } from '../model/steps/plan';
import { sh } from '../model/steps/shell';
import { GITLAB_OPERATOR, installationsOf } from '../render/operators/catalog';
import { targetOf } from '../render/sync';
import { backupCronJob } from './backup-job';
import type { Subject } from './subject';

const OPERATOR = 'control-plane=controller-manager';

const clients = (subject: Subject): string => subject.selector(...onDuty('databaseClient', subject.reader));

const pauseBackups = (subject: Subject, suspend: boolean): string[] =>
  when(
    subject.facts.backups && !subject.reader.isOn(CRON.suspend),
    sh`${subject.kubectl} patch ${backupCronJob(subject)} ${mergePatch({ spec: { suspend } })}`,
  );

/** An evicted pod stays on record after its Deployment is scaled down, so only running ones are waited for. */
const scaleDown = ({ kubectl }: Subject, selector: string): string[] => [
  sh`${kubectl} scale deployment -l ${selector} --replicas 0`,
  sh`${kubectl} wait pod -l ${selector} --field-selector status.phase=Running --for delete --timeout 15m`,
];

const scaleUp = ({ kubectl }: Subject, selector: string): string[] => [
  sh`${kubectl} scale deployment -l ${selector} --replicas 1`,
  sh`${kubectl} rollout status deployment -l ${selector} --timeout 30m`,
];

/** Where the sync tool installs the operator, it may put the replica back. */
const holdOperator = ({ instance, facts }: Subject, isHeld: boolean): string[] =>
  installationsOf(instance, facts)
    .filter(({ operator }) => operator === GITLAB_OPERATOR)
    .flatMap((installation) =>
      targetOf(instance.cluster).holdOperator(instance.cluster, installation, isHeld),
    );

const hasOperator = ({ facts }: Subject): boolean => facts.releaseKind === 'gitlab-operator';

/** Stops whatever holds a connection to the database. The instance must be suspended. */
export const stopClients = (subject: Subject): Step[] => [
  ...when(hasOperator(subject), {
    title: 'Stop the GitLab Operator',
    note: 'The operator cannot be paused, and would undo the next step. Until it is started again, it also stops looking after its other instances.',
    commands: [...holdOperator(subject, true), ...scaleDown(subject, OPERATOR)],
    done: 'the wait returns.',
  }),
  {
    title: "Stop the database's clients",
    note: 'GitLab is down from here. An autoscaler leaves a Deployment with no replicas alone.',
    commands: [
      ...pauseBackups(subject, true),
      ...scaleDown(subject, clients(subject)),
      sh`${subject.kubectl} get deployment,job -l ${subject.selector(webservice, sidekiq, toolbox)}`,
    ],
    done: 'webservice and sidekiq show 0/0, and no backup Job is running.',
  },
];

export const startClients = (subject: Subject): Step[] => [
  {
    title: 'Start GitLab',
    note: 'Resuming the sync would not start its pods, because the chart leaves replicas to the autoscalers. Those take over once there is one pod.',
    commands: [...pauseBackups(subject, false), ...scaleUp(subject, clients(subject))],
    done: 'each Deployment is "successfully rolled out", and you can sign in.',
  },
  ...when(hasOperator(subject), {
    title: 'Start the GitLab Operator',
    note: 'Until its webhook is back, the GitLab resource cannot be applied.',
    commands: [...scaleUp(subject, OPERATOR), ...holdOperator(subject, false)],
    done: 'it is "successfully rolled out".',
  }),
];
