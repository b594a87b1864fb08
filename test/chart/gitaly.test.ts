import { merge } from '../../src/model/json';
import { accountOf } from '../../src/render/secrets/account';
import { planned, PROVIDERS, stepOf, titlesOf } from '../plans/support';
import { compareOne, summarized, values } from '../review/compare';
import { asText, instance, profile } from '../support/documents';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';
import { MACHINES, SPELLINGS } from '../support/large';

const shards = (...names) => ({ gitaly: { shards: names } });
const backup = { schedule: '0 2 * * *' };
const scratchOf = (spec) =>
  synthOne({ ...spec, backup }).values().gitlab.toolbox.backups.cron.persistence.size;

test.each([
  [shards('a', 'b'), /gitaly\.shards: leaves no storage named default/],
  [shards('default', 'b', 'b'), /gitaly\.shards: gives two storages the name b/],
  [shards('default', 'no'), /gitaly\.shards\[1\]/],
  [
    { gitaly: { ...MACHINES, shards: ['default'] } },
    /gitaly\.shards: has a storage named default, which gitaly/,
  ],
  [{ gitaly: { ...MACHINES, shards: ['second'] } }, /two storages the name second/],
  [{ gitaly: { ...MACHINES, tokenSecret: undefined } }, /gitaly\.external: .*gitaly\.tokenSecret/s],
  [{ gitaly: { tokenKey: 'token' } }, /gitaly\.tokenKey: names a key of no Secret/],
])('%j is refused', (spec, expected) => {
  expect(errorsOf(spec)).toEqual([expect.stringMatching(expected)]);
});

test('with external servers, a missing scratch size warns', () => {
  expect(synthOne({ gitaly: MACHINES }).warnings).toEqual([
    expect.stringMatching(/gitaly\.external: .* only a guess.*Set backup\.storage\.size/s),
  ]);
});

test('from helm.values, a missing token or scratch size only warns', () => {
  const { errors, warnings } = attempt([
    instance({ ...values({ global: { gitaly: { host: 'gitaly.example.com' } } }), backup }),
  ]);
  expect(errors).toEqual([]);
  expect(warnings).toEqual(
    [/gitaly\.tokenSecret/, /gitaly\.shellTokenSecret/, /100Gi .* only a guess/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test('two instances cannot share a storage', () => {
  const both = ['one', 'two'].map((name, side) => instance(SPELLINGS.machines[side], { name }));
  expect(attempt(both).errors.join()).toContain('the Gitaly storage default at praefect.example.com:2305');
});

test("a profile's shards and volume give way to external servers", () => {
  const large = profile('large', { gitaly: { shards: ['default', 'b'], storage: { size: '1Ti' } } });
  const { members, warnings } = synth([
    large,
    instance({ profile: 'large', gitaly: MACHINES, backup: { storage: { size: '1Ti' } } }),
  ]);
  expect(warnings).toEqual([]);
  expect(members[0].facts.gitaly).toEqual({
    praefect: false,
    storages: ['default (at praefect.example.com)', 'second (at gitaly2.example.com)'],
  });
});

test.each([
  ['6.6Ti', { gitaly: { shards: ['default', 'b', 'c'], storage: { size: '1.1Ti' } } }],
  ['300Gi', SPELLINGS.shards[0]],
  [
    '2Ti',
    values({
      global: {
        praefect: { enabled: true, virtualStorages: [{ name: 'default', persistence: { size: '1Ti' } }] },
      },
    }),
  ],
])('the scratch volume is %s for %j', (size, spec) => {
  expect(scratchOf(spec)).toBe(size);
});

describe('the guard', () => {
  const beside = { gitaly: { ...MACHINES, external: [MACHINES.external[1]] } };
  const tokens = { gitaly: { ...MACHINES, external: [] } };

  test.each([
    ['a shard', { backup }, { ...shards('default', 'b'), backup }],
    ['an external storage', tokens, beside],
  ])('passes adding %s', (_, before, after) => {
    expect(summarized(compareOne(before, after))).toEqual([]);
  });

  test.each([
    ['dropping', shards('default', 'b')],
    ['renaming', shards('default', 'b', 'd')],
    ['reordering', shards('default', 'c', 'b')],
    ['inserting', shards('default', 'a', 'b', 'c')],
  ])('blocks %s a shard, at the list', (_, after) => {
    const { risks } = compareOne(shards('default', 'b', 'c'), after);
    expect(risks).toMatchObject([{ severity: 'blocking', rule: 'gitaly-storages' }]);
    expect(asText(instance(after)).split('\n')[risks[0].location.line - 1]).toBe('    shards:');
  });

  test('blocks a move from the cluster to machines', () => {
    expect(compareOne(tokens, { gitaly: MACHINES }).risks).toMatchObject([{ rule: 'gitaly-storages' }]);
  });

  test("blocks a store's value over the token that the chart generated", () => {
    const after = { ...PROVIDERS.store, gitaly: { tokenSecret: 'acme-gitaly-secret' } };
    expect(compareOne(PROVIDERS.store, after).risks).toContainEqual(
      expect.objectContaining({ severity: 'blocking', rule: 'secret-taken-over' }),
    );
  });

  test('is quiet when the tokens move from secrets.extra to their fields', () => {
    const extra = ['praefect-token', 'shell-token'].map((name) => ({ name, keys: ['token'] }));
    const [raw, fields] = SPELLINGS.machines.map((spec) => merge(spec, PROVIDERS.store));
    expect(summarized(compareOne(merge(raw, { secrets: { extra } }), fields))).toEqual([]);
  });
});

describe.each([
  ['helm.values', SPELLINGS.machines[0]],
  ['fields', SPELLINGS.machines[1]],
])('external servers in %s', (_, spec) => {
  const of = planned(spec);

  test("have tokens that are the user's", () => {
    const tokens = accountOf(of.subject.rendered).filter(({ name }) => name.endsWith('-token'));
    expect(tokens.filter(({ madeBy }) => madeBy === 'user')).toMatchObject([
      { name: expect.any(String), keys: ['token'] },
      { name: expect.any(String), keys: ['token'] },
    ]);
  });

  test('are upgraded after the backup and before GitLab', () => {
    const titles = titlesOf(of.upgrade('19.2'));
    const index = titles.indexOf('Upgrade your Gitaly servers to 19.2.4');
    expect([titles[index - 1], titles[index + 1]]).toEqual([
      expect.stringContaining('Back up'),
      'Move to 19.2.4',
    ]);
    const hop = compareOne({ ...spec, version: '18.9' }, { ...spec, version: '18.10' });
    expect(summarized(hop)).toContain('warning gitaly-external-version:18.9->18.10');
  });

  test('are named by the plans that touch their repositories', () => {
    expect(of.restore().notes.join()).toContain('on your own servers, those of default (at praefect');
    expect(stepOf(of.remove(), 'Delete the backends').note).not.toContain('repositories');
    expect(stepOf(of.remove(), 'never owned').note).toContain('second (at gitaly2.example.com)');
  });

  test('get a new token before GitLab restarts with it', () => {
    expect(of.rotate().notes.join()).toContain('"--secret praefect-token"');
    expect(titlesOf(of.rotate('praefect-token'))).toEqual([
      expect.stringContaining('auth.transitioning to true'),
      expect.stringContaining('praefect-token'),
      expect.stringContaining('Put it on the servers'),
      "Restart GitLab's pods",
      expect.stringContaining('auth.transitioning'),
    ]);
    expect(stepOf(of.rotate('shell-token'), 'Put it on').note).toContain('pushes fail');
    expect(stepOf(of.rotate('shell-token'), 'Restart').note).not.toContain('Gitaly restarts');
  });
});
