import { join } from 'node:path';
import { merge } from '../../src/model/json';
import { typeOf } from '../../src/model/steps/kubectl';
import { Subject } from '../../src/plans/subject';
import { built } from '../review/compare';
import { git, repository } from '../review/repository';

export const hoursAgo = (hours) =>
  new Date(Date.now() - hours * 3_600_000).toISOString().replace(/\.\d+/, '');

export const condition = (type, status, message = '', more = {}) => ({
  type,
  status,
  reason: 'Seen',
  message,
  lastTransitionTime: hoursAgo(1),
  ...more,
});

export const helmRecord = (chartVersion, status) => ({
  ...{ name: 'acme', namespace: 'acme', version: 1, chartName: 'gitlab', chartVersion, status },
  ...{ digest: 'sha256:0', configDigest: 'sha256:0', firstDeployed: hoursAgo(9), lastDeployed: hoursAgo(9) },
});

const READY = {
  observedGeneration: 1,
  conditions: [condition('Ready', 'True', '', { observedGeneration: 1 })],
};

/** What each controller writes once all is well. */
const STATUS = {
  Kustomization: (_, commit) => ({ ...READY, lastAppliedRevision: `main@sha1:${commit}` }),
  HelmRelease: (spec) => ({ ...READY, history: [helmRecord(spec.chart.spec.version, 'deployed')] }),
  Application: ({ source, destination }, commit) => ({
    sync: {
      status: 'Synced',
      revision: source.chart ? source.targetRevision : commit,
      comparedTo: { source, destination },
    },
    health: { status: 'Healthy' },
  }),
  GitLab: (spec) => ({ phase: 'Running', version: spec.chart.version, conditions: [] }),
  PerconaPGCluster: ({ backups }) => ({
    state: 'ready',
    observedGeneration: 1,
    pgbackrest: { repos: backups.pgbackrest.repos.map(({ name }) => ({ name, stanzaCreated: true })) },
  }),
  Cluster: () => ({ phase: 'Cluster in healthy state' }),
  Database: () => ({ applied: true, observedGeneration: 1 }),
  Redis: () => undefined,
  RedisSentinel: () => undefined,
  RedisReplication: () => ({ masterNode: 'first' }),
  Elasticsearch: () => ({ phase: 'Ready', health: 'yellow' }),
};

const podsOf = (labels, name, image = 'none', more = {}) => ({
  metadata: { labels },
  spec: { containers: [{ name, image }], ...more },
});

function workload(kind, namespace, name, labels, image = 'none') {
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace, labels },
    spec: { replicas: 2, selector: { matchLabels: labels }, template: podsOf(labels, labels.app, image) },
    status: { observedGeneration: 1, replicas: 2, readyReplicas: 2, updatedReplicas: 2 },
  };
}

export const claim = (namespace, name, labels) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, namespace, labels },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});

const backupPods = (release, version) =>
  podsOf({ app: 'toolbox', release }, 'toolbox-backup', `example.com/gitlab-toolbox-ee:v${version}`, {
    restartPolicy: 'Never',
  });

/** A run of the backup CronJob. `how` is the condition that ended it, if any has. */
export function backupJob({ facts }, { hours = 3, how = 'Complete', version = facts.gitlab } = {}) {
  const cronJob = `${facts.releaseName}-toolbox-backup`;
  const template = backupPods(facts.releaseName, version);
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: {
      ...template.metadata,
      name: `${cronJob}-${hours}`,
      namespace: facts.namespace,
      creationTimestamp: hoursAgo(hours + 0.5),
      ownerReferences: [{ kind: 'CronJob', name: cronJob }],
    },
    spec: { template },
    status: {
      completionTime: how === 'Complete' ? hoursAgo(hours) : undefined,
      conditions: how ? [condition(how, 'True', how === 'Failed' ? 'It reached the backoff limit' : '')] : [],
    },
  };
}

/** What a cluster holds of an instance that runs well at a commit. */
export function runningAt(subject, commit) {
  const { namespace, releaseName: release, gitlab, backups } = subject.facts;
  const ours = subject.rendered.resources.flatMap(({ manifest, readiness }) => {
    if (!(manifest.kind in STATUS)) return [];
    const suffix = readiness?.statefulSetSuffix;
    return [
      { ...manifest, status: STATUS[manifest.kind](manifest.spec, commit) },
      ...(suffix === undefined
        ? []
        : [workload('StatefulSet', namespace, manifest.metadata.name + suffix, { app: 'redis' })]),
    ];
  });
  const rails = (app, suffix) =>
    workload(
      'Deployment',
      namespace,
      `${release}-${app}${suffix}`,
      { app, release },
      `example.com/gitlab-${app}-ee:v${gitlab}`,
    );
  const template = backupPods(release, gitlab);
  const cronJob = {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { ...template.metadata, name: `${release}-toolbox-backup`, namespace },
    spec: { schedule: '0 2 * * *', jobTemplate: { spec: { template } } },
  };
  return [
    ...ours,
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    claim(namespace, `repo-data-${release}-gitaly-0`, { app: 'gitaly', release }),
    rails('webservice', '-default'),
    rails('sidekiq', '-all-in-1-v2'),
    rails('toolbox', ''),
    workload('StatefulSet', namespace, `${release}-gitaly`, { app: 'gitaly', release }),
    ...(backups ? [cronJob, backupJob(subject)] : []),
  ].map((object) => merge({ metadata: { generation: 1, creationTimestamp: hoursAgo(500) } }, object));
}

/** A fleet in git, and the objects of its clusters when they run its last commit. */
export function committed(files, folder = '.') {
  const root = join(repository(files, folder), folder);
  const fleet = { ...built(files), root };
  const subjects = fleet.members.map((member) => new Subject(member));
  const head = git(root, 'rev-parse', 'HEAD');
  const objectsAt = (commit) => subjects.flatMap((subject) => runningAt(subject, commit));
  return { root, fleet, subjects, head, objectsAt, objects: objectsAt(head) };
}

/** Merges changes over the objects that they name as `Kind name`. `null` takes one out. */
export function changed(objects, changes) {
  const keyOf = ({ kind, metadata }) => `${kind} ${metadata.name}`;
  expect(objects.map(keyOf)).toEqual(expect.arrayContaining(Object.keys(changes)));
  return objects
    .filter((each) => changes[keyOf(each)] !== null)
    .map((each) => merge(each, changes[keyOf(each)]));
}

export const listOfType = (objects, type) =>
  JSON.stringify({ items: objects.filter((object) => typeOf(object) === type) });
