import { onCloud } from '../support/clouds';
import { errorsOf } from '../support/synth';

const ONE = { name: 'storage', key: 'config' };
const domains = { registry: 'registry.example.com' };
const on = (cloud, existing) => onCloud(cloud, { existing }, { domains });

test.each([
  [
    { domains, objectStorage: { existing: { connection: ONE, registry: ONE, s3cmd: ONE } } },
    ['s3cmd', 'registry'],
  ],
  [
    { domains, objectStorage: { existing: { registry: { name: 'storage' }, s3cmd: { name: 'storage' } } } },
    ['registry'],
  ],
  [
    {
      domains,
      objectStorage: { existing: { connection: { name: 'storage' }, registry: { name: 'storage' } } },
    },
    [],
  ],
  [on('gcskeys', { connection: ONE, backups: ONE }), ['backups']],
  [on('azurekeys', { connection: ONE, backups: ONE }), []],
  [on('azurekeys', { connection: ONE, registry: ONE }), ['registry']],
])('one key holds one format: %j refuses %j', (spec, fields) => {
  const refused = errorsOf(spec).map(
    (error) => /existing\.(\w+): names the key config of the Secret storage/.exec(error)?.[1],
  );
  expect(refused.sort()).toEqual(fields.toSorted());
});
