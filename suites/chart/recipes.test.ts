import { merge } from '../../src/model/json';
import { RECIPES } from '../../test/docs/recipes';
import { manifest, withObject } from '../../test/support/objects';
import { CHARTS, configOf, named, onChart, verified } from './charts';

const mounts = (deployment, secret) =>
  deployment.spec.template.spec.volumes
    .flatMap(({ projected }) => projected?.sources ?? [])
    .some((source) => source.secret?.name === secret);

const verifiedOn = (chart, specs) =>
  verified(Object.entries(specs).map(([name, spec]) => onChart(chart, 'small', spec, name)));

describe.each(CHARTS)('chart %s', (chart) => {
  let of;
  beforeAll(async () => {
    of = await verifiedOn(chart, RECIPES);
  });

  test('the LDAP recipe reaches GitLab, with its password', () => {
    expect(of.ldap.findings).toEqual([]);
    expect(configOf(of.ldap, 'webservice', 'gitlab.yml.erb')).toMatch(
      /ldap:\s+enabled: true[^]*host: ldap\.example\.com/,
    );
    expect(mounts(named(of.ldap.objects, 'Deployment', 'webservice-default'), 'ldap')).toBe(true);
  });

  test('the recipe for incoming mail starts a mailroom, with its password', () => {
    expect(of.imap.findings).toEqual([]);
    expect(configOf(of.imap, 'webservice', 'gitlab.yml.erb')).toContain('gitlab+%{key}@example.com');
    expect(mounts(named(of.imap.objects, 'Deployment', 'mailroom'), 'imap')).toBe(true);
  });
});

describe('on the newest chart', () => {
  let of;
  beforeAll(async () => {
    of = await verifiedOn(CHARTS.at(-1), {
      unlisted: { helm: RECIPES.ldap.helm },
      local: { helm: RECIPES.ldap.helm, secrets: { local: ['ldap'] } },
      mistyped: merge(RECIPES.ldap, { secrets: { extra: [{ name: 'ldap', keys: ['pasword'] }] } }),
      twin: withObject(manifest('v1', 'Service', '{release}-gitlab-shell')),
    });
  });

  test('verify misses the Secret unless a list has it, with the key that is read', () => {
    expect(of.unlisted.findings).toMatchObject([
      { check: 'secret', fix: expect.stringContaining('secrets.extra') },
    ]);
    expect(of.mistyped.findings).toMatchObject([{ message: expect.stringContaining('the key password') }]);
    expect(of.local.findings).toEqual([]);
  });

  test('verify finds an object of the user that the chart makes too', () => {
    expect(of.twin.findings).toMatchObject([{ check: 'collision', severity: 'error' }]);
  });
});
