import { namesOf } from '../../src/render/names';
import { render } from '../../src/render/render';
import { synth } from '../../test/support/synth';
import { CHARTS, configOf, ofKind, onChart, verified } from './charts';

const RENAMED = {
  releaseName: 'gl',
  values: {
    global: { hosts: { https: false }, railsSecrets: { secret: 'keys' } },
    gitlab: {
      webservice: { deployments: { api: { ingress: { path: '/api' } }, web: { ingress: { path: '/' } } } },
      'gitlab-shell': { nameOverride: 'ssh' },
    },
  },
};

describe.each([CHARTS[0], CHARTS.at(-1)])('on chart %s', (chart) => {
  test.each([
    ['ha', {}, 6],
    ['small', { helm: RENAMED }, 3],
  ])("the names that the shape %s tells are the chart's", async (shape, spec, count) => {
    const files = [onChart(chart, shape, spec)];
    const { url, services, secrets } = namesOf(render(synth(files).members[0].instance));
    const { [shape]: of } = await verified(files);

    const { postgres, redis, ...ofChart } = services;
    const told = Object.values(ofChart).filter(Boolean);
    expect(told).toHaveLength(count);
    expect(ofKind(of.objects, 'Service').map(({ metadata }) => metadata.name)).toEqual(
      expect.arrayContaining(told),
    );
    expect(configOf(of, 'migrations', 'database.yml.erb')).toContain(`${postgres}.${shape}.svc`);
    expect(configOf(of, 'webservice', 'resque.yml.erb')).toContain(`${redis}.${shape}.svc`);
    expect(configOf(of, 'webservice', 'gitlab.yml.erb')).toMatch(
      new RegExp(`host: ${new URL(url).host}\\s+https: ${url.startsWith('https')}`),
    );
    for (const name of Object.values(secrets)) expect(JSON.stringify(of.pods)).toContain(`"${name}"`);
  });
});
