import { lt } from 'semver';
import { amounts, CACHE, ofSize, PROFILES, PUBLISHED, SPELLINGS } from '../../test/support/large';
import { CHARTS, configOf, named, ofKind, onChart, verified } from './charts';

const alone = async (chart, spec) => (await verified([onChart(chart, 'small', spec, 'acme')])).acme;

const mainOf = (workload) => workload.spec.template.spec.containers[0];
const envOf = (workload, name) => mainOf(workload).env.find((each) => each.name === name)?.value;

function boundsOf({ objects }, name) {
  const { minReplicas, maxReplicas } = named(objects, 'HorizontalPodAutoscaler', name).spec;
  return [minReplicas, maxReplicas];
}

/** The Secret and key that the webservice gets under a file's name. */
const sourceOf = ({ objects }, path) =>
  named(objects, 'Deployment', 'webservice-default')
    .spec.template.spec.volumes.flatMap(({ projected }) => projected?.sources ?? [])
    .flatMap(({ secret }) => (secret?.items ?? []).map((item) => ({ ...item, name: secret.name })))
    .filter((item) => item.path === path)
    .map(({ name, key }) => `${name}/${key}`);

/** The chart names its Jobs after a hash of all the values, however they are spelled. */
const withoutHashes = (objects) => JSON.stringify(objects, null, 1).replace(/-[0-9a-f]{7}\b(-\d+)?/g, '');

describe.each(CHARTS)('chart %s', (chart) => {
  const of = {};

  test.each(Object.entries(SPELLINGS))('%s render alike from values and from fields', async (name, both) => {
    const raw = await alone(chart, both[0]);
    of[name] = await alone(chart, both[1]);
    expect(of[name].findings).toEqual([]);
    expect(withoutHashes(of[name].objects)).toBe(withoutHashes(raw.objects));
  });

  test('each shard is the pod of its position', () => {
    expect(named(of.shards.objects, 'StatefulSet', 'gitaly').spec.replicas).toBe(3);
    expect(configOf(of.shards, 'webservice', 'gitlab.yml.erb')).toMatch(
      /\bc:\s+path: \S+\s+gitaly_address: tcp:\/\/acme-gitaly-2\./,
    );
  });

  test('external servers replace Gitaly, and are reached with their tokens', () => {
    expect(ofKind(of.machines.objects, 'StatefulSet')).toEqual([]);
    expect(configOf(of.machines, 'webservice', 'gitlab.yml.erb').match(/(?<=gitaly_address: )\S+/g)).toEqual([
      'tcp://praefect.example.com:2305',
      'tls://gitaly2.example.com:8076',
    ]);
    expect(sourceOf(of.machines, 'gitaly/gitaly_token')).toEqual(['praefect-token/token']);
    expect(sourceOf(of.machines, 'shell/.gitlab_shell_secret')).toEqual(['shell-token/token']);
  });

  test('each Sidekiq pod has its queues and bounds, and the webservice knows the rules', () => {
    const [urgent, rest] = ['urgent', 'rest'].map((pod) =>
      named(of.queues.objects, 'Deployment', `sidekiq-${pod}-v2`),
    );
    expect([urgent, rest].map((pod) => envOf(pod, 'SIDEKIQ_QUEUES'))).toEqual(['urgent', 'default,mailers']);
    expect([urgent, rest].map((pod) => envOf(pod, 'SIDEKIQ_CONCURRENCY'))).toEqual(['10', '20']);
    expect(boundsOf(of.queues, 'sidekiq-urgent-v2')).toEqual([2, 4]);
    expect(configOf(of.queues, 'webservice', 'gitlab.yml.erb')).toContain('["urgency=high","urgent"]');
  });

  test('an external cache has its own address and password', () => {
    expect(configOf(of.cache, 'webservice', 'redis.cache.yml.erb')).toContain(`@${CACHE.host}:6379/0`);
    expect(sourceOf(of.cache, 'redis/cache-password')).toEqual(['cache/password']);
  });

  test('a cache takes neither the address nor the login of the main Redis', async () => {
    const main = {
      managed: false,
      credentialsSecret: 'redis',
      host: 'main',
      port: 6380,
      tls: true,
      database: 3,
    };
    const database = lt(chart, '9.11.0') ? main.database : 0;
    const split = await alone(chart, {
      redis: { ...main, cache: { host: CACHE.host, auth: false, database } },
    });
    expect(configOf(split, 'webservice', 'redis.cache.yml.erb')).toContain(
      `url: redis://${CACHE.host}:6379/${database}`,
    );
  });

  describe('the sizes', () => {
    let sized;
    beforeAll(async () => {
      const instances = Object.keys(PUBLISHED).map((size) => onChart(chart, 'small', ofSize(size), size));
      sized = await verified({ ...PROFILES, 'instances/all.yaml': instances });
    });

    test.each(Object.entries(PUBLISHED))('%s renders the published table', (size, table) => {
      const { objects } = sized[size];
      const webservice = named(objects, 'Deployment', 'webservice-default');
      const gitaly = named(objects, 'StatefulSet', 'gitaly');
      expect(sized[size].findings).toEqual([]);
      expect(boundsOf(sized[size], 'webservice-default')).toEqual(table.webservice);
      expect(table.webservice.map((pods) => pods * envOf(webservice, 'WORKER_PROCESSES'))).toEqual(
        table.workers,
      );
      expect(mainOf(webservice).resources).toEqual({ requests: amounts([2, 3]), limits: { memory: '4G' } });
      expect(boundsOf(sized[size], 'sidekiq-all-in-1-v2')).toEqual(table.sidekiq);
      expect(mainOf(named(objects, 'Deployment', 'sidekiq-all-in-1-v2')).resources).toEqual({
        requests: amounts(['900m', 2]),
        limits: { memory: '4G' },
      });
      expect(gitaly.spec.replicas).toBe(3);
      expect(mainOf(gitaly).resources).toEqual({
        requests: amounts(table.gitaly),
        limits: amounts(table.gitaly),
      });
    });

    test("the cache is found through its own sentinels, and the queues through the main Redis's", () => {
      const hostsIn = (file) => configOf(sized.s, 'webservice', file).match(/(?<=host: )[^.]+/g);
      expect(hostsIn('redis.cache.yml.erb')).toEqual(
        [0, 1, 2].map((pod) => `s-redis-cache-ha-sentinel-${pod}`),
      );
      expect(hostsIn('resque.yml.erb')).toEqual([0, 1, 2].map((pod) => `s-redis-ha-sentinel-${pod}`));
    });
  });
});
