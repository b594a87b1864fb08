import { Reader } from '../../chart/reader';
import type { Draft } from '../../model/draft';
import { locatorOf, pullSecretsOf } from '../../model/images';
import { listAt, textAt } from '../../model/json';
import { PULL_SECRET } from '../../model/secret-needs';
import { keysFor } from '../chart/components';
import { editBackends } from '../edit-backends';
import { mirrorChart } from './chart-images';

/** Moves the images of the chart and of the backends. A Job of ours takes its image from the backend beside it. */
export function images(draft: Draft): void {
  const { spec } = draft.instance;
  mirrorChart(draft);
  if (spec.images?.mirror !== undefined) {
    const locate = locatorOf(spec);
    editBackends(draft, (backend, object) =>
      Object.entries(backend.images.of(object)).flatMap(([path, image]) =>
        image === undefined ? [] : [[path, locate(image)]],
      ),
    );
  }
  pullWithSecret(draft);
}

function pullWithSecret(draft: Draft): void {
  const { instance, values, secrets, report } = draft;
  const [ours] = pullSecretsOf(instance.spec) ?? [];
  if (!ours) return;
  const field = 'images.pullSecret';
  for (const key of keysFor('pullSecrets', Reader.of(draft))) {
    const listed = () => listAt(values.finish().values, key);
    const hasOurs = () => listed().some((entry) => textAt(entry, 'name') === ours.name);
    // Lists replace one another, so ours takes in that of a lower tier.
    if (!hasOurs()) values.set(key, [...listed(), ours], field);
    if (hasOurs()) continue;
    const message = `leaves out ${ours.name}, so GitLab's pods pull without images.pullSecret`;
    report('warning', `helm.values.${key.path}`, message, 'Remove this list, or add it.');
  }
  editBackends(draft, (backend, object) => backend.images.pullSecrets(object).map((path) => [path, [ours]]));
  secrets.push({
    ...PULL_SECRET,
    madeBy: 'user',
    name: ours.name,
    usedBy: 'pulling images',
    field,
    delivered: true,
  });
}
