import { join } from 'node:path';
import { LIST_UNFINISHED, NONE_UNFINISHED, unfinishedIn } from '../../src/plans/migrations';
import { output, run } from '../../test/support/folder';
import { folder, programs, startPostgres } from './postgres-server';

const PSQL = [join(programs, 'psql'), '-h', folder, '-U', 'postgres', '-XqAt', '-v', 'ON_ERROR_STOP=1'];
const sql = (database, input) => output(PSQL[0], [...PSQL.slice(1), database], { input });

/** The columns that GitLab's db/structure.sql gives the table, by type. */
const COLUMNS = {
  'bigint GENERATED ALWAYS AS IDENTITY': 'id',
  bigint: 'min_value max_value total_tuple_count',
  integer: 'batch_size sub_batch_size pause_ms max_batch_size',
  smallint: '"interval" status',
  text: 'job_class_name batch_class_name table_name column_name gitlab_schema queued_migration_version',
  jsonb: 'job_arguments min_cursor max_cursor',
  timestamptz: 'created_at updated_at started_at on_hold_until finished_at',
};
const TABLE = 'batched_background_migrations';
const columns = Object.entries(COLUMNS).flatMap(([type, names]) =>
  names.split(' ').map((name) => `${name} ${type}`),
);

/** As the state machine of GitLab's BatchedMigration numbers them. */
const STATES = { Paused: 0, Active: 1, Finished: 3, Failed: 4, Finalizing: 5, Finalized: 6 };

function fill(database, ...names) {
  const rows = names.map(
    (name) => `INSERT INTO ${TABLE} (job_class_name, status) VALUES ('${name}', ${STATES[name]});`,
  );
  sql(database, `TRUNCATE ${TABLE} RESTART IDENTITY; ${rows.join('')}`);
}

/** As much of Rails as the script uses. Like its adapter, it gives integers as integers. */
const rails = (ci) => `
  require 'json'
  Database = Struct.new(:name) do
    def connection = self
    def select_rows(query)
      rows = IO.popen([*${JSON.stringify(PSQL)}, '-c', query, name], &:readlines)
      raise 'the query failed' unless $?.success?
      rows.map { |row| row.chomp.split('|').map { |cell| Integer(cell, exception: false) || cell } }
    end
  end
  ApplicationRecord = Database.new('main')
  module Ci; ApplicationRecord = Database.new('${ci}'); end`;

const printed = (ci) => run('ruby', ['-e', rails(ci), '-e', LIST_UNFINISHED]).stdout;

beforeAll(() => {
  startPostgres();
  for (const database of ['main', 'ci']) {
    sql('postgres', `CREATE DATABASE ${database}`);
    sql(database, `CREATE TABLE ${TABLE} (${columns.join(', ')})`);
  }
});

test('only the finished and the finalized are done', () => {
  fill('main', 'Finished', 'Finalized');
  expect(printed('main')).toBe(`${NONE_UNFINISHED}\n`);
  expect(unfinishedIn(printed('main'))).toEqual({ pending: [], failed: [] });
});

test('one database behind both connections counts once', () => {
  fill('main', ...Object.keys(STATES));
  expect(unfinishedIn(printed('main'))).toEqual({
    pending: ['Paused', 'Active', 'Finalizing'],
    failed: ['Failed'],
  });
});

test('a database of its own for CI counts too', () => {
  fill('main', 'Active', 'Active');
  fill('ci', 'Failed');
  expect(unfinishedIn(printed('ci'))).toEqual({ pending: ['Active', 'Active'], failed: ['Failed'] });
});

test('a database without the table gives no answer', () => {
  fill('main');
  expect(unfinishedIn(printed('postgres'))).toBeUndefined();
});
