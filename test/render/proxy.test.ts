import { CLOSED, PROXY } from '../support/closed';
import { SHAPES } from '../support/shapes';
import { synthOne } from '../support/synth';

const proxy = { url: PROXY, noProxy: ['.corp.example', '198.51.100.0/24'] };

const exceptionsOf = (fleet) => fleet.values().global.extraEnv.no_proxy.split(',');

test.each([
  ['https://rgw.corp.internal', false],
  ['http://10.1.2.3:9000', false],
  ['http://minio:9000', false],
  ['https://s3.corp.example', false],
  ['https://198.51.100.9', false],
  ['https://198.51.101.9', true],
  ['https://s3.notcorp.example', true],
])('Rails and s3cmd agree on whether %s is behind the proxy: %s', (endpoint, isProxied) => {
  const fleet = synthOne({ proxy, objectStorage: { endpoint } });
  expect(exceptionsOf(fleet).includes(new URL(endpoint).hostname)).toBe(!isProxied);
  const { config } = fleet.one('ExternalSecret', 'acme-gitlab-s3cmd').spec.target.template.data;
  expect(config.includes('proxy_host = proxy.example.com\nproxy_port = 3128\n')).toBe(isProxied);
});

test("the exceptions have the cluster, the domains, the servers and the user's", () => {
  const fleet = synthOne({
    proxy: CLOSED.proxy,
    postgres: { managed: false, credentialsSecret: 'pg', host: 'db.example.com' },
    helm: { values: { global: { gitaly: { external: [{ name: 'b', hostname: 'gitaly.example.com' }] } } } },
  });
  expect(exceptionsOf(fleet)).toEqual([
    ...['localhost', '127.0.0.1', '.svc', '.cluster.local', '$(KUBERNETES_SERVICE_HOST)'],
    ...['git.acme.example.com', 'db.example.com', 'gitaly.example.com', '.corp.example'],
  ]);
});

test("CloudNativePG's archiver goes through it too", () => {
  const { env } = synthOne({ ...SHAPES.cnpg(), proxy }).one('ObjectStore').spec.instanceSidecarConfiguration;
  expect(env).toContainEqual({ name: 'https_proxy', value: PROXY });
});
