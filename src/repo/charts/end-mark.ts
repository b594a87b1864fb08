// Helm's exit status is no proof of a render. So our copy of a chart gets one more object, which Helm prints last.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { Refusal } from '../../model/diagnostics';

/** Hooks follow the other objects, and the kinds that Helm does not know follow those that it does, by name. */
const MARK = stringify({
  apiVersion: 'v1',
  kind: 'ZzEndOfRender',
  metadata: { name: 'end', annotations: { 'helm.sh/hook': 'pre-install' } },
});

export function addEndMark(chart: string): void {
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'templates', 'end-of-render.yaml'), MARK);
}

/** The chart's own objects in what `helm template` printed. Refuses output that is not whole. */
export function withoutEndMark(output: string): string {
  const documents = output.split(/^(?=---\n# Source: )/m);
  const own = documents.filter((text) => !text.includes(MARK));
  if (own.length > 0 && own.length < documents.length) return own.join('');
  throw new Refusal(
    `helm exited with 0, but printed ${output.trim() === '' ? 'nothing' : 'only a part of the chart'}. Check that the helm on the PATH is Helm itself, and that it works.`,
  );
}
