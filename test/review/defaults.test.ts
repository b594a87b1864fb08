import { instance } from '../support/documents';
import { against, built, compareOne, summarized, values } from './compare';

const [OLD, NEW] = ['v7.0.15', 'v7.2.16'].map((tag) => `quay.io/opstree/redis:${tag}`);

describe('after a release whose default Redis was another', () => {
  const earlier = new Map(
    [...built([instance()]).files].map(([path, text]) => [path, text.replaceAll(NEW, OLD)]),
  );
  const found = (spec) => summarized(against(earlier, built([instance(spec)])));

  test('the same inputs block', () => {
    expect(found({})).toEqual(['blocking defaults:redis.image']);
  });

  test('a stated image is an edit like any other', () => {
    expect(found({ redis: { image: OLD } })).toEqual([]);
    expect(found({ redis: { image: NEW } })).toEqual([`warning redis-image:${OLD}->${NEW}`]);
  });
});

test('a file of values may have put a bucket to use under the name that the chart gives it', () => {
  const fleet = built([
    instance({ version: '19.2', helm: { valuesFrom: [{ kind: 'ConfigMap', name: 'more' }] } }),
  ]);
  const unnamed = (text) => text.replace(/^ +agentPlanContent:\n.*\n|^.*agent-plan-content: .*\n/gm, '');
  const { risks } = against(new Map([...fleet.files].map(([path, text]) => [path, unnamed(text)])), fleet);
  expect(risks.filter(({ severity }) => severity === 'blocking')).toMatchObject([
    { rule: 'defaults', fix: expect.stringContaining('.agent-plan-content: gitlab-agent-plan-content') },
  ]);
});

const registryAt = (endpoint) => ({ domains: { registry: 'r.example.com' }, objectStorage: { endpoint } });

test.each([
  ['a stated image goes', { redis: { image: OLD } }, {}],
  ['a mirror comes', {}, { images: { mirror: 'mirror.example.com' } }],
  ['PostgreSQL is tuned', { postgres: { tuned: false } }, {}],
  ['backups are no longer off', { backup: { enabled: false } }, {}],
  ['a toolbox comes', values({ gitlab: { toolbox: { enabled: false } } }), {}],
  ['the storage becomes public', registryAt('https://minio'), registryAt('https://s3.example.com')],
])('an edit by which %s is not put down to the defaults', (_, before, after) => {
  expect(compareOne(before, after).risks.map(({ rule }) => rule)).not.toContain('defaults');
});

test.each([
  ['v7.4.2', 'v7.0.15', true],
  ['8.0', '7.4.2-alpine', true],
  ['v7.10.0', 'v7.9.0', true],
  ['v7.2.16', 'v7.2.4', false],
  ['v7.0.15', 'v7.4.2', false],
  ['v7.2.16', 'latest', false],
])('Redis %s -> %s: blocked is %s', (from, to, blocked) => {
  const [before, after] = [from, to].map((tag) => ({ redis: { image: `example.com/redis:${tag}` } }));
  const rules = compareOne(before, after).risks.map(({ rule }) => rule);
  expect(rules).toEqual(['redis-image', ...(blocked ? ['redis-downgrade'] : [])]);
});

test('a Redis that is replaced loads no dump', () => {
  const { risks } = compareOne({ redis: { image: NEW } }, { redis: { topology: 'ha' } });
  expect(risks.map(({ rule }) => rule)).toEqual(['redis-replaced']);
});
