import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, major } from 'semver';
import { keysOf, merge } from '../../src/model/json';
import { parseValues } from '../../src/render/sync/chart-application';
import { readChartFile } from '../../src/repo/charts/files';
import { EXTERNAL_BACKENDS, helmRelease, imported } from '../../test/support/imports';
import { CHARTS } from './charts';
import { faultsOf, unexplained } from './proof/imported';

const charts = process.env.GITLAB_FLEET_CHARTS;

/** What the chart's installation guide adds to each example. */
const INSTALLED = {
  global: { hosts: { domain: 'acme.example.com' } },
  'certmanager-issuer': { email: 'ops@example.com' },
};

const releaseOn = (version, values) =>
  helmRelease(merge(INSTALLED, values), { chart: { spec: { version } } });

const [source] = readdirSync(charts)
  .map((name) => ({
    folder: join(charts, name, 'examples'),
    ...readChartFile(join(charts, name), 'Chart.yaml'),
  }))
  .filter(({ folder }) => existsSync(folder))
  .sort((a, b) => compare(b.version, a.version));
if (!source) throw new Error(`${charts} holds no source checkout of the chart. Only that has examples/.`);

/** The other files there are Kubernetes objects, or go into Secrets. */
const EXAMPLES = readdirSync(source.folder, { recursive: true })
  .filter((file) => /\.ya?ml$/.test(file))
  .map((file) => [file, parseValues(readFileSync(join(source.folder, file), 'utf8'))])
  .filter(([, values]) => keysOf(values).some((key) => /^(global|gitlab|registry|nginx-ingress)$/.test(key)));

test.each(EXAMPLES)(
  `the example %s renders the same on chart ${source.version} once imported`,
  async (_, values) => {
    expect(await faultsOf(releaseOn(source.version, values))).toEqual([]);
  },
);

describe.each(CHARTS)('on chart %s', (chart) => {
  test.each([
    ["the chart's own ingress and certificates", major(chart) < 10 ? {} : EXTERNAL_BACKENDS],
    [
      'external backends and a self-signed certificate',
      merge(EXTERNAL_BACKENDS, { global: { ingress: { enabled: true, configureCertmanager: false } } }),
    ],
  ])('a release with %s renders the same once imported', async (_, values) => {
    expect(await faultsOf(releaseOn(chart, values))).toEqual([]);
  });
});

test('a value that went astray would be found', async () => {
  const { live, adopted } = imported(releaseOn(CHARTS.at(-1), EXTERNAL_BACKENDS));
  const astray = merge(adopted().release, {
    values: { gitlab: { gitaly: { persistence: { size: '1Gi' } } } },
  });
  expect(await unexplained(live, astray)).toEqual([
    expect.stringMatching(/^StatefulSet gitlab-gitaly .*"1Gi"$/),
  ]);
});
