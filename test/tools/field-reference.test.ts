import { instanceSpec } from '../../src/model/schema/instance';
import { fieldReference } from '../../tools/field-reference';

const page = fieldReference();
const rowsOf = (path) => page.split('\n').filter((line) => line.startsWith(`| \`${path}\` |`));

test.each(Object.keys(instanceSpec.shape))('%s is listed once', (field) => {
  expect(page.match(new RegExp(`^\\| \\[?\`${field}\``, 'gm'))).toHaveLength(1);
});

test('a row gives the type, the default and the meaning', () => {
  expect(rowsOf('redis.topology')[0]).toMatch(/\| `standalone`, `ha` \| standalone \| [A-Z][^|]+\. \|$/);
  expect(rowsOf('ssh.port')[0]).toMatch(/\| integer \| 22 \|/);
  expect(rowsOf('domains.gitlab')[0]).toContain('| **required** |');
  expect(rowsOf('patches[].target.kind')[0]).toContain('| **required** |');
});

test("profiles and clusters refer to the instance's fields, and list only their own", () => {
  expect(page.match(/defaults\.\w+`/g)).toEqual(['defaults.backupSchedule`']);
});

test('every link within the page has its heading', () => {
  const anchors = [...page.matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase().replace('.', ''));
  const links = [...page.matchAll(/\]\(#(.*?)\)/g)].map(([, anchor]) => anchor);
  expect(links).toContain('postgres');
  expect(anchors).toEqual(expect.arrayContaining(links));
});
