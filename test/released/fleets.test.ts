import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseDocument } from 'yaml';
import { isObjectFile } from '../../src/render/output/tree';
import { blocks } from '../../src/review/guard/verdict';
import { against, built } from '../review/compare';
import { PROJECT, readTree } from '../support/folder';

const HOLDS_DATA = ['PerconaPGCluster', 'Cluster', 'Redis', 'RedisReplication', 'Elasticsearch'];

const [TUNED, ARCHIVE, REDIS] = ['postgres.tuned', 'postgres.archive.enabled', 'redis.image'];
const [PROTECT, BACKUP, REDIRECT] = ['postgres.archive.protect', 'backup.enabled', 'registry.redirect'];

// Releases sealed and synthesized these folders. They stand for users' repositories, so never regenerate them.
// Under SOPS, Percona archives only once its login has been sealed.
const FLEETS = {
  fleet: {
    composed: [TUNED, ARCHIVE, REDIS, BACKUP, REDIRECT],
    own: [TUNED, ARCHIVE, REDIS, REDIRECT],
    sealed: [TUNED, REDIS, BACKUP, REDIRECT],
    stored: [TUNED, ARCHIVE, REDIS, REDIRECT],
  },
  'later-fleet': {
    first: [TUNED, REDIS, BACKUP, REDIRECT, 'objectStorage.buckets.agent-plan-content'],
    native: [PROTECT, REDIS, 'backup.schedule', REDIRECT],
    second: [ARCHIVE],
    settled: [PROTECT],
  },
};

/** By cluster, kind, namespace and name. */
const objectsOf = (files) =>
  new Map(
    [...files]
      .filter(([path]) => isObjectFile(path))
      .map(([path, text]) => {
        const object = parse(text);
        const { namespace = '', name } = object.metadata;
        return [[path.split('/')[0], object.kind, namespace, name].join('/'), object];
      }),
  );

const nameOf = ({ instance }) => instance.split('/').at(-1);

/** One instance has a patch that copies the setup script, and the guard cannot know what the copy is for. */
const isOurs = ({ differences }) => String(differences) !== 'data["first.sql"] of ConfigMap stored-pg-init';

/** The fields and values that a finding prints. */
const linesIn = (text) =>
  Array.from(text.matchAll(/^ {2}(\S+): (.+)$/gm), ([, field, value]) => [field, parse(value)]);

describe.each(Object.entries(FLEETS))('the released %s', (folder, expected) => {
  const repository = readTree(join(__dirname, folder));
  const deployed = new Map(Object.entries(readTree(join(__dirname, folder, 'dist'))));
  const before = objectsOf(deployed);
  const idsOf = (...kinds) => [...before.keys()].filter((id) => kinds.includes(before.get(id).kind));
  const opened = built(repository);
  const { risks } = against(deployed, opened);
  const blocked = risks.filter(blocks);

  /** The repository, with the lines that `textOf` takes from each finding set in its instance. */
  const withLines = (textOf) => ({
    ...repository,
    ...Object.fromEntries(
      blocked.map((risk) => {
        const file = `instances/${nameOf(risk)}.yaml`;
        const document = parseDocument(repository[file]);
        for (const [field, value] of linesIn(textOf(risk)))
          document.setIn(['spec', ...field.split('.')], value);
        return [file, String(document)];
      }),
    ),
  });
  const accepting = (files) => {
    const acceptedRisks = blocked.map(({ id }) => ({ id, reason: 'Tonight.' }));
    return built({ ...files, 'fleet.yaml': { ...parse(files['fleet.yaml']), acceptedRisks } });
  };
  const kept = built(withLines(({ fix }) => fix));
  const accepted = accepting(withLines(({ fix }) => fix.split('To keep things as they are')[0]));

  test('blocks once for each instance that a default would cost something, and the guard knows the rest', () => {
    expect(blocked.map((risk) => [nameOf(risk), risk.rule, risk.change.split('+')]).sort()).toEqual(
      Object.entries(expected).map(([name, fields]) => [name, 'defaults', fields]),
    );
    expect(risks.filter(isOurs).filter(({ severity }) => severity === 'unguarded')).toEqual([]);
  });

  test('is told only of fields that the changelog explains', () => {
    const changelog = readFileSync(join(PROJECT, 'CHANGELOG.md'), 'utf8');
    const fields = blocked.flatMap(({ fix }) => linesIn(fix).map(([field]) => field));
    expect(fields.filter((field) => !changelog.includes(`\`${field}: `))).toEqual([]);
  });

  test('is warned of the one sealed file that would be better sealed again', () => {
    expect(opened.warnings.filter((warning) => warning.includes('sealed again'))).toEqual([
      expect.stringMatching(/registry-storage.yaml would be better sealed again.*secrets seal/s),
    ]);
  });

  test('passes with the printed lines, which leave the databases, the registry and the backups as they were', () => {
    expect(against(deployed, kept).risks.filter(isOurs)).toEqual([]);
    const after = objectsOf(kept.files);
    for (const id of idsOf(...HOLDS_DATA)) {
      expect(after.get(id).spec).toEqual(before.get(id).spec);
      // Operators copy labels to their pods, which then restart.
      expect(after.get(id).metadata.labels).toEqual(before.get(id).metadata.labels);
    }
    for (const id of idsOf('HelmRelease').filter((each) => !each.includes('gitlab-fleet'))) {
      const [from, to] = [before, after].map((objects) => {
        const { registry, gitlab } = objects.get(id).spec.values;
        return [registry.storage, gitlab.toolbox.backups.cron.enabled];
      });
      expect(to).toEqual(from);
    }
  });

  test('passes with the acceptances, and once that is merged needs them no more', () => {
    const verdict = against(deployed, accepted);
    expect([verdict.risks.filter(blocks), verdict.staleAcceptances]).toEqual([[], []]);
    expect(against(accepted.files, accepted).risks).toEqual([]);
  });

  test('does not accept an older PostgreSQL with the defaults', () => {
    const left = against(deployed, accepting(repository)).risks.filter(blocks);
    expect(new Set(left.map(({ rule, change }) => `${rule}:${change}`))).toEqual(
      new Set(['postgres-major:17->16']),
    );
  });

  test('takes each default without a block when its line is removed later', () => {
    const later = built(withLines(({ fix }) => fix.split('To keep things as they are')[0]));
    expect(against(kept.files, later).risks.filter(({ rule }) => rule === 'defaults')).toEqual([]);
  });

  describe.each([
    ['kept as it is', kept],
    ['with the new defaults', accepted],
  ])('%s', (_, fleet) => {
    const after = objectsOf(fleet.files);

    test('keeps every object under its name', () => {
      expect([...before.keys()].filter((id) => !after.has(id))).toEqual([]);
    });

    test('keeps every file in its place, so that no layer prunes what another takes over', () => {
      expect([...deployed.keys()].filter((path) => !fleet.files.has(path))).toEqual([]);
    });

    test('keeps every volume', () => {
      const volumesIn = (files) =>
        [...deployed.keys()]
          .filter((path) => path.endsWith('/facts.yaml'))
          .map((path) => parse(files.get(path)))
          .map(({ gitaly, stores }) => [
            gitaly.size,
            gitaly.class,
            Object.values(stores).map(({ volumes }) => volumes),
          ]);
      expect(volumesIn(fleet.files)).toEqual(volumesIn(deployed));
    });

    test('leaves each sealed Secret as it was', () => {
      expect(idsOf('Secret').length).toBeGreaterThan(0);
      for (const id of idsOf('Secret')) expect(after.get(id)).toEqual(before.get(id));
    });
  });
});
