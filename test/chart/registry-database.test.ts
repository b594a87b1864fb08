import { merge } from '../../src/model/json';
import { accountOf } from '../../src/render/secrets/account';
import { CLUSTERS, commandsOf, planned, PROVIDERS, stepOf, titlesOf } from '../plans/support';
import { compare, compareOne, patch, summarized, values } from '../review/compare';
import { instance, profile } from '../support/documents';
import {
  BEFORE_DUMPS,
  EXTERNAL,
  inValues,
  MANAGED,
  OPERATORS,
  RAW,
  REGISTRY,
  withDatabase,
} from '../support/registry';
import { withSealed } from '../support/sealed';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';
import { fleetOn, recent, SYNCS, TARGETS } from '../support/targets';

const CNPG = OPERATORS['cloudnative-pg'];
const OUTSIDE = { postgres: { managed: false, host: 'db.example.com', credentialsSecret: 'db' } };
const STORAGE = { objectStorage: { endpoint: 'https://s3.example.com', region: 'eu-central-1' } };
const backup = { schedule: '0 2 * * *' };
const loginOf = (spec) => synthOne(spec).values().gitlab?.toolbox?.backups?.registry?.database;
const login = (database) => values({ gitlab: { toolbox: { backups: { registry: { database } } } } });
const between = (before, after) => summarized(compareOne(before, after));

test.each([
  [withDatabase(MANAGED, OUTSIDE), /registry\.database\.managed: needs a managed PostgreSQL/],
  [withDatabase({ host: 'tags.example.com' }), /registry\.database: is neither managed nor given a Secret/],
  [
    withDatabase({ ...MANAGED, username: 'tags' }),
    /registry\.database\.username: applies only to an external/,
  ],
  [
    withDatabase(MANAGED, merge(CNPG, { postgres: { username: 'registry' } })),
    /postgres\.username: is taken/,
  ],
])('%j is refused', (spec, expected) => {
  expect(errorsOf(spec)).toEqual([expect.stringMatching(expected)]);
});

test('Argo CD needs the host stated', () => {
  const spec = withDatabase({ credentialsSecret: 'registry-db' }, STORAGE);
  expect(attempt(fleetOn(SYNCS.argocd, [recent(spec)])).errors.join()).toContain(
    'Set registry.database.host',
  );
});

test('two registries cannot share one', () => {
  const both = [withDatabase(EXTERNAL), inValues(RAW)].map((spec, side) =>
    instance(merge(spec, { domains: { registry: `r${side}.example.com` } }), { name: `git${side}` }),
  );
  expect(attempt(both).errors.join()).toContain('the PostgreSQL database registry at tags.example.com:5432');
});

test.each([
  [MANAGED, undefined, [expect.stringMatching(/keeps its tags in a database.* in the bucket/)]],
  [undefined, MANAGED, [expect.stringMatching(/keeps its tags in the bucket.* in a database/)]],
  [MANAGED, MANAGED, []],
])('a source with %j and a standby with %j', (ofSource, ofStandby, expected) => {
  const member = (name, database, objectStorage = {}) =>
    instance(
      {
        domains: { gitlab: `${name}.example.com`, registry: `registry.${name}.example.com` },
        objectStorage: { bucketPrefix: name, ...objectStorage },
        ...(database && { registry: { database } }),
      },
      { name },
    );
  const fleet = [member('acme', ofSource), member('drill', ofStandby, { backupsFrom: 'acme' })];
  expect(synth(fleet).warnings).toEqual(expected);
});

test("a profile's database is passed over where no registry runs", () => {
  const { objects, warnings } = synth([
    profile('tags', { registry: { database: MANAGED } }),
    instance({ profile: 'tags' }),
  ]);
  expect(warnings).toEqual([]);
  expect(JSON.stringify(objects)).not.toContain('pguser-registry');
});

test.each([
  [undefined, 'prefer'],
  ['disable', 'disable'],
])('an external database with the sslMode %s is reached with %s', (sslMode, expected) => {
  const { values } = synthOne(withDatabase({ ...EXTERNAL, sslMode }));
  expect(values().registry.database.sslmode).toBe(expected);
});

test('Percona gets a second user, and the registry bypasses the pooler', () => {
  const { one, values } = synthOne(withDatabase(MANAGED, { postgres: { pgbouncer: true } }));
  expect(one('PerconaPGCluster').spec.users[1]).toMatchObject({ name: 'registry', databases: ['registry'] });
  expect(values().registry.database).toMatchObject({
    enabled: true,
    host: 'acme-pg-primary.acme.svc',
    sslmode: 'require',
    password: { secret: 'acme-pg-pguser-registry', key: 'password' },
  });
});

test('CloudNativePG gets a role, its database and a Secret that names the role', () => {
  const { one, values } = synthOne(withDatabase(MANAGED, CNPG));
  const { secret } = values().registry.database.password;
  expect(one('Cluster').spec.managed.roles).toEqual([
    { name: 'registry', login: true, passwordSecret: { name: secret } },
  ]);
  expect(one('Database').spec).toMatchObject({ owner: 'registry', databaseReclaimPolicy: 'retain' });
  expect(one('ExternalSecret', secret).spec.target.template).toMatchObject({
    type: 'kubernetes.io/basic-auth',
    data: { username: 'registry', password: '{{ .password }}' },
  });
  const { subject } = planned(
    withDatabase(MANAGED, {
      ...PROVIDERS.existing,
      postgres: { ...CNPG.postgres, archive: { enabled: false } },
    }),
  );
  expect(accountOf(subject.rendered).find(({ name }) => name === secret)?.source).toContain(
    'username registry',
  );
});

describe("the toolbox's login", () => {
  test.each([withDatabase(EXTERNAL), inValues(RAW)])("is the registry's own for %j", (spec) => {
    expect(loginOf(spec)).toEqual({
      backupUser: 'registry',
      restoreUser: 'registry',
      password: { secret: 'registry-db', backupPasswordKey: 'password', restorePasswordKey: 'password' },
    });
    expect(synthOne({ ...spec, backup }).warnings).toEqual([]);
  });

  test.each([
    withDatabase(EXTERNAL, BEFORE_DUMPS),
    withDatabase({ ...EXTERNAL, sslMode: 'verify-full' }),
    withDatabase(EXTERNAL, login({ backupUser: '' })),
    inValues({ ...RAW, ssl: { secret: 'client' } }),
    inValues(RAW, { helm: { valuesFrom: [{ kind: 'ConfigMap', name: 'more' }] } }),
  ])('is not given for %j, which warns and is dumped by the plan', (spec) => {
    expect(loginOf(spec)?.password).toBeUndefined();
    expect(synthOne({ ...spec, backup }).warnings.join()).toContain('which no backup holds');
    expect(titlesOf(planned(spec).backup())[0]).toBe("Dump the registry's database");
  });
});

describe('the guard', () => {
  describe.each(Object.entries(OPERATORS))('on %s', (_, operator) => {
    const [without, prepared, used] = [
      merge(REGISTRY, operator),
      withDatabase({ ...MANAGED, enabled: false }, operator),
      withDatabase(MANAGED, operator),
    ];

    test.each(TARGETS)('passes its setting up on a running server under %s', (_title, cluster) => {
      const [before, after] = [without, prepared].map((spec) =>
        fleetOn(cluster, [recent(merge(spec, STORAGE))]),
      );
      expect(summarized(compare(before, after))).toEqual([]);
    });

    test.each(['store', 'sops'])('passes that with the provider %s', (name) => {
      const [before, after] = [without, prepared]
        .map((spec) => fleetOn({}, [recent(merge(merge(spec, STORAGE), PROVIDERS[name]))]))
        .map((files) => (name === 'sops' ? withSealed(files) : files));
      expect(summarized(compare(before, after))).toEqual([]);
    });

    test('blocks only its use over existing images, and points at the import', () => {
      for (const before of [without, prepared])
        expect(compareOne(before, used).risks).toMatchObject([
          {
            severity: 'blocking',
            rule: 'database-registry.database',
            fix: expect.stringContaining('import'),
          },
        ]);
    });

    test('passes it with a new registry, and blocks its removal once', () => {
      expect(between(operator, used).filter((each) => !each.includes('domain-registry'))).toEqual([]);
      expect(between(used, without)).toEqual([
        expect.stringMatching(/^blocking database-registry.*->\(unset\)$/),
      ]);
    });
  });

  test.each([
    [patch('PerconaPGCluster', '/spec/users/1', undefined, 'remove'), {}],
    [patch('Database', '/spec/ensure', 'absent', 'add'), CNPG],
    [patch('Database', '/spec/databaseReclaimPolicy', 'delete'), CNPG],
  ])('blocks %j', (change, operator) => {
    const used = withDatabase(MANAGED, operator);
    expect(between(used, merge(used, change))).toEqual([expect.stringMatching(/^blocking /)]);
  });

  test.each([
    [withDatabase({ credentialsSecret: 'registry-db' }), REGISTRY],
    [inValues(RAW), REGISTRY],
    [withDatabase(EXTERNAL), withDatabase(MANAGED)],
    [withDatabase({ ...EXTERNAL, port: 5433 }), inValues(RAW)],
  ])('blocks %j after %j', (after, before) => {
    expect(between(before, after)).toContainEqual(expect.stringMatching(/^blocking /));
  });

  test("is quiet when the field states what the chart took from GitLab's database", () => {
    const before = inValues({ enabled: true, password: { secret: 'registry-db' } }, OUTSIDE);
    expect(between(before, withDatabase({ ...EXTERNAL, host: 'db.example.com' }, OUTSIDE))).toEqual([]);
  });

  test('is quiet when the field takes over a login that helm.values brought', () => {
    expect(between(inValues(RAW, OUTSIDE), withDatabase(EXTERNAL, OUTSIDE))).toEqual([]);
  });

  test('is quiet when an upgrade brings the login, and warns when it goes', () => {
    const spec = withDatabase(EXTERNAL, { postgres: { version: 17 } });
    expect(between(merge(spec, BEFORE_DUMPS), spec).join()).not.toMatch(/registry|not-judged/);
    expect(between(spec, merge(spec, login({ backupUser: '' })))).toEqual([
      expect.stringMatching(/^warning registry-database-backup/),
    ]);
  });
});

describe.each([
  ['the field', (spec) => withDatabase(EXTERNAL, spec)],
  ['helm.values', (spec) => inValues(RAW, spec)],
])('from %s', (_, of) => {
  test.each(Object.keys(CLUSTERS))(
    'a restore under %s stops the registry, and loads a dump if it must',
    (cluster) => {
      const plan = planned(of(merge(BEFORE_DUMPS, STORAGE)), cluster).restore();
      expect(stepOf(plan, "database's clients").commands.join()).toContain('gitlab-exporter,registry)');
      expect(titlesOf(plan).filter((title) => /registry|archive|Start GitLab$/.test(title))).toEqual([
        "Find the dump of the registry's database",
        'Check that PostgreSQL can archive',
        "Dump the registry's database",
        'Restore the archive',
        "Load the registry's database",
        'Start GitLab',
      ]);
    },
  );

  test('where the toolbox covers it, the plans say how to tell', () => {
    const plans = planned(of({}));
    expect(commandsOf(plans.restore()).join()).not.toContain('REGISTRY_DUMP');
    expect(stepOf(plans.backup(), 'Back up to').note).toContain('Dumping PostgreSQL database registry');
    expect(stepOf(plans.restore(), 'Restore the archive').note).toContain("replaces the registry's database");
    expect(titlesOf(plans.adopt())).toContain("Dump the registry's database");
  });

  test('its password is rotated as that of a role', () => {
    expect(titlesOf(planned(of({})).rotate('registry-db'))).toEqual(
      expect.arrayContaining(['Put it into registry-db', 'Set the new password on the PostgreSQL server']),
    );
  });

  test('removing dumps it first, and names it at the end', () => {
    const plan = planned(of(BEFORE_DUMPS)).remove();
    expect(titlesOf(plan)[0]).toBe("Dump the registry's database");
    expect(stepOf(plan, 'never owned').note).toContain('registry at tags.example.com');
  });

  test("a new PostgreSQL major is asked of the registry's server too", () => {
    const plan = planned(of({ postgres: { version: 16 } })).upgrade();
    expect(stepOf(plan, "registry's database to PostgreSQL 17").commands.join()).toContain(
      'PGHOST=tags.example.com',
    );
  });
});

test.each([
  ['percona', 'acme-pg-pguser-registry', 'patch secret acme-pg-pguser-registry'],
  ['cloudnative-pg', 'acme-registry-database', 'label secret acme-registry-database cnpg.io/reload=true'],
])('on %s it is upgraded and removed with the server, and %s is rotated', (operator, secret, command) => {
  const plans = planned(withDatabase(MANAGED, merge(OPERATORS[operator], { postgres: { version: 16 } })));
  expect(titlesOf(plans.upgrade()).join()).not.toContain("registry's database");
  expect(stepOf(plans.remove(), 'Delete the backends').commands.join()).toContain(secret);
  expect(stepOf(plans.remove(), 'never owned').note).not.toContain("registry's database");
  expect(plans.rotate().notes.join()).toContain(`--secret ${secret}`);
  expect(commandsOf(plans.rotate(secret)).join()).toContain(command);
});
