import { withEntries } from '../../src/repo/edit/version-entries';

const HEAD = 'kind: GitlabVersionMap\nspec:\n';
const entries = ['18.0.1', '18.9.0', '18.10.0', '18.11.0'].map((gitlab) => ({
  gitlab,
  chart: gitlab.replace('18', '9'),
}));

/** In `text`, the lines that begin with `+` are those that must be added. */
test.each([
  [
    'one line each, with comments',
    `  versions: # Ours.
+    "18.0.1": { chartVersion: "9.0.1" }
    # The old one.
    "18.2.0": { chartVersion: "9.2.0" } # Keep.
+    "18.9.0": { chartVersion: "9.9.0" }

    # The new one.
    "18.9.2": { chartVersion: "9.9.3" }
+    "18.10.0": { chartVersion: "9.10.0" }
+    "18.11.0": { chartVersion: "9.11.0" }
  aliases: {}`,
  ],
  [
    'blocks, newest first',
    `    versions:
+        18.11.0:
+            chartVersion: '9.11.0'
+        18.10.0:
+            chartVersion: '9.10.0'
        18.9.2:
            chartVersion: '9.9.3'
            values:
                text: |
                    # Not a comment.
+        18.9.0:
+            chartVersion: '9.9.0'
        # The old one.
        18.2.0:
            chartVersion: '9.2.0' # Keep.
            # values:

            #     old: true
+        18.0.1:
+            chartVersion: '9.0.1'`,
  ],
])('adds entries in the order and style of %s', (_, text) => {
  for (const lineBreak of ['\n', '\r\n', '\r']) {
    for (const end of ['', '\n']) {
      const [before, after] = [text.replace(/\n\+.*/g, ''), text.replace(/^\+/gm, '')].map((body) =>
        `${HEAD}${body}${end}`.replaceAll('\n', lineBreak),
      );
      expect(withEntries(before, entries)).toBe(after);
    }
  }
});

test('JSON stays JSON', () => {
  const document = (versions) => ({
    kind: 'List',
    items: [{ kind: 'GitlabVersionMap', spec: { versions } }],
  });
  const own = { '18.2.0': { chartVersion: '9.2.0' } };
  const all = {
    ...own,
    ...Object.fromEntries(entries.map(({ gitlab, chart }) => [gitlab, { chartVersion: chart }])),
  };
  for (const indent of [0, 2])
    expect(JSON.parse(withEntries(JSON.stringify(document(own), null, indent), entries))).toEqual(
      document(all),
    );
});

test('an empty map is filled', () => {
  expect(withEntries(`${HEAD}  versions: {}\n`, entries.slice(0, 1))).toBe(
    `${HEAD}  versions:\n    "18.0.1": { chartVersion: "9.0.1" }\n`,
  );
});
