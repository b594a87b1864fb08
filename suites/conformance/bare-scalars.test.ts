import { Diagnostics } from '../../src/model/diagnostics';
import { parseYaml } from '../../src/repo/yaml/parse';
import { output, tempFolder } from '../../test/support/folder';

const SCALARS =
  `y N yes No ON off True null ~ 0 -0 +1 007 0440 -012 089 0o17 0O17 0x1F 0X1f -0x1F 0b11 0b2 0xZ 1_000 _1
  1.10 1. .5 -.5 1e3 1E-2 1234567e8 18.11.13 1:30 2026-01-01 50Gi 9007199254740991`.split(/\s+/);

test('a bare scalar means to us what it means to Helm', () => {
  const text = `all:\n${SCALARS.map((scalar) => `- typed: "${scalar}"\n  read: ${scalar}\n`).join('')}`;
  const chart = tempFolder({
    'Chart.yaml': { apiVersion: 'v2', name: 'echo', version: '1.0.0' },
    'values.yaml': text,
    'templates/echo.yaml': '{{ toJson .Values }}',
  });
  const byHelm = JSON.parse(output('helm', ['template', chart]).replace(/^(---|#).*/gm, ''));
  expect(parseYaml('values.yaml', text, new Diagnostics())[0].data).toEqual(byHelm);
});
