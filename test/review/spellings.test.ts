import { merge } from '../../src/model/json';
import { PROVIDERS } from '../plans/support';
import { compare, summarized } from './compare';
import { withSealed } from '../support/sealed';
import { attempt } from '../support/synth';
import { fleetOn, recent, TARGETS } from '../support/targets';
import { SPELLINGS } from '../support/large';

const STORAGE = { objectStorage: { endpoint: 'https://s3.example.com', region: 'eu-central-1' } };

describe.each(Object.entries(SPELLINGS))('moving %s from helm.values to fields', (_, spellings) => {
  const fleets = (cluster, more) => spellings.map((spec) => fleetOn(cluster, [recent(merge(spec, more))]));

  test.each(TARGETS)('is quiet under %s', (_title, cluster) => {
    const [before, after] = fleets(cluster, STORAGE);
    expect(summarized(compare(before, after))).toEqual([]);
    expect(attempt(after).warnings).toEqual([]);
  });

  test.each(Object.entries(PROVIDERS))('is quiet with the provider %s', (name, provider) => {
    const [before, after] = fleets({}, provider).map((files) =>
      name === 'sops' ? withSealed(files) : files,
    );
    expect(summarized(compare(before, after))).toEqual([]);
  });
});
