import { isObjectFile } from '../../src/render/output/tree';
import { EVERYTHING } from '../../test/support/runner';
import { recent, SYNCS, synthOn } from '../../test/support/targets';
import { dryRun } from './cluster';

test.each(Object.entries(SYNCS))('the API server accepts a runner under %s', (_, cluster) => {
  const { files } = synthOn(cluster, [recent({ ...EVERYTHING, secrets: { store: { name: 'vault' } } })]);
  const texts = [...files].filter(([path]) => isObjectFile(path)).map(([, text]) => text);
  const { status, stdout, stderr } = dryRun(texts.join('---\n'));
  expect({ status, errors: stderr.replace(/^Warning: .*\n/gm, '') }).toEqual({ status: 0, errors: '' });
  expect(stdout.trim().split('\n')).toHaveLength(texts.length);
});
