// The Secrets that the chart's hook generates.
import { withValue } from '../model/json';
import type { ForeignSecret } from '../model/secret-needs';
import { KEYS } from '.';
import type { GeneratedSecret } from './component';
import { COMPONENTS } from './components';
import { secretName } from './components/common';
import { ROOT_PASSWORD } from './components/migrations';
import { RAILS_KEYS } from './components/shared-secrets';
import { HOST_KEYS } from './components/shell';
import { Reader } from './reader';

/** The two Secrets that GitLab's own backups leave out come first. */
export const generatedSecrets = (release: Reader): GeneratedSecret[] => [
  ...new Set([
    RAILS_KEYS,
    HOST_KEYS,
    ROOT_PASSWORD,
    ...COMPONENTS.flatMap((component) => component.secrets(release)),
  ]),
];

/** What the hook generates for a release. With the hook off, the user must make the same. */
export const chartSecrets = (release: Reader): ForeignSecret[] =>
  generatedSecrets(release).map((generated) => {
    const { renamedBy, keyRenamedBy, keys, usedBy } = generated;
    const key = keyRenamedBy && release.statedText(keyRenamedBy);
    const name = secretName(generated, release);
    return { madeBy: 'chart', name, keys: key ? [key] : keys, usedBy, field: renamedBy.field };
  });

const WITH_EVERY_SECRET = KEYS.filter(({ traits }) => traits.listed === false).reduce<unknown>(
  (values, { segments }) => withValue(values, segments, true),
  {},
);

/** The ends of the names of all that the hook may generate. */
export const GENERATED_SUFFIXES = generatedSecrets(
  new Reader({ name: '', chart: '10.0.0', values: WITH_EVERY_SECRET }),
).map(({ suffix }) => suffix);
