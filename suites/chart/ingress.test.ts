import { CHARTS, ofKind, onChart, verified } from './charts';

const annotations = {
  'nginx.ingress.kubernetes.io/proxy-body-size': '3g',
  'nginx.ingress.kubernetes.io/proxy-read-timeout': '77',
  'nginx.ingress.kubernetes.io/proxy-buffering': 'off',
  'nginx.ingress.kubernetes.io/proxy-request-buffering': 'off',
  'nginx.ingress.kubernetes.io/custom-http-errors': '',
  'kubernetes.io/ingress.provider': 'nginx',
};

test.each(CHARTS)('chart %s has each annotation once on every Ingress', async (chart) => {
  const { ha } = await verified([onChart(chart, 'ha', { ingress: { clusterIssuer: 'acme', annotations } })]);
  expect(ha.findings).toEqual([]);
  expect(ofKind(ha.objects, 'Ingress').map(({ metadata }) => metadata.annotations)).toEqual(
    Array(4).fill(expect.objectContaining(annotations)),
  );
});
