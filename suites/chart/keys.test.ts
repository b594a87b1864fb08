import { KEYS } from '../../src/chart';
import { Key } from '../../src/chart/key';
import { Reader } from '../../src/chart/reader';
import { getIn, merge, startsWith, withValue } from '../../src/model/json';
import { readPart } from '../../src/repo/charts/files';
import { ChartKeys } from '../../src/verify/chart-keys';
import { keyIndexOf } from '../../src/verify/key-index';
import { EXTERNAL_BACKENDS } from '../../test/support/imports';
import { CHARTS } from './charts';
import { store, unexplained } from './proof/imported';

/** Turns on whatever reads a key that has an implied default. */
const EVERYTHING = merge(EXTERNAL_BACKENDS, {
  'certmanager-issuer': { email: 'ops@example.com' },
  'gitlab-runner': { install: false },
  registry: { database: { enabled: true, password: { secret: 'registry' } } },
  gitlab: {
    webservice: { helmTests: { enabled: false } },
    toolbox: { backups: { cron: { enabled: true } } },
  },
  global: {
    // With `tls` empty, the pods also mount a self-signed CA.
    ingress: { enabled: true, tls: { secretName: 'tls' } },
    gitlab: { license: { secret: 'license' } },
    pages: { enabled: true },
    praefect: { enabled: true, psql: { host: 'praefect.example.com' } },
    geo: { enabled: true, role: 'secondary', psql: { host: 'geo.example.com', password: { secret: 'geo' } } },
    psql: { password: { key: null } },
    redis: { auth: { key: null } },
  },
});

describe.each(CHARTS)('on chart %s', (chart) => {
  const release = { name: 'gitlab', namespace: 'acme', chart, values: EVERYTHING };
  const reader = new Reader(release);
  let parts, named, declared;

  beforeAll(async () => {
    parts = (await (await store.get(chart, '')).open()).parts.map(readPart);
    named = new ChartKeys(keyIndexOf(parts));
    // A source checkout lacks the remote sub-charts.
    const isAbsent = ({ segments }) => parts.some(({ absent, path }) => absent && startsWith(segments, path));
    declared = KEYS.filter((key) => reader.has(key) && !isAbsent(key));
  });

  /** A parent's values beat its sub-charts', and any of them may give a global one. */
  const inValuesFiles = ({ segments }) =>
    parts
      .filter(({ path }) => segments[0] === 'global' || startsWith(segments, path))
      .map(({ path, defaults }) =>
        getIn(defaults, segments[0] === 'global' ? segments : segments.slice(path.length)),
      )
      .find((value) => value !== undefined);

  function isRead({ path }) {
    // The chart reads a further Redis with the templates of the main one.
    const segments = path.replace('.redis.cache.', '.redis.').split('.');
    const [parent, name] = [segments.slice(0, -1), segments.at(-1)];
    const isPassedOn = parent.some((_, index) => named.isOpen(parent.slice(0, index + 1)));
    return isPassedOn || named.namedUnder(parent).includes(name) || named.mentionedUnder(parent).has(name);
  }

  test('the chart reads every key that is declared for it', () => {
    expect(declared.filter((key) => !isRead(key)).map(({ path }) => path)).toEqual([]);
    expect(isRead(new Key('global.pages.objectStorage'))).toBe(false);
  });

  test('it lists none of those that are declared for other versions', () => {
    const others = KEYS.filter((key) => !reader.has(key));
    expect(others.filter((key) => inValuesFiles(key) !== undefined).map(({ path }) => path)).toEqual([]);
  });

  test('each listed default is that of its values.yaml', () => {
    const listed = declared.filter(({ traits }) => traits.listed !== undefined);
    const by = (read) => Object.fromEntries(listed.map((key) => [key.path, read(key)]));
    expect(by((key) => reader.byDefault(key))).toEqual(by(inValuesFiles));
  });

  test('stating every implied default changes no object, and a wrong one would', async () => {
    const unstated = declared.filter((key) => key.traits.implied !== undefined && !reader.stated(key));
    const values = unstated.reduce((all, key) => withValue(all, key.segments, reader.value(key)), EVERYTHING);
    expect(await unexplained(release, { ...release, values })).toEqual([]);
    const wrong = merge(values, { global: { geo: { psql: { port: 5431 } } } });
    expect(await unexplained(release, { ...release, values: wrong })).not.toEqual([]);
  });
});
