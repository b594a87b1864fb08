// The one detector of credentials. It serves the check of inputs, `import`, `diff`, `status` and the cache of renders.
import { getIn, isList, type Path, textAt, walk } from '../json';
import { type Certainty, certaintyOfName, isSetting } from './names';
import { credentialsIn, hasLogin } from './text';

export { HIDDEN, masked } from './text';

/** A value in a document. */
export interface Field {
  readonly path: Path;
  readonly value: unknown;
  /** The map or list that holds it. */
  readonly parent: unknown;
}

/** Every value at or under `start`. */
export function fieldsOf(document: unknown, start: Path = []): Field[] {
  const fields: Field[] = [];
  walk(getIn(document, start), start, (value, path) => {
    fields.push({ path, value, parent: getIn(document, path.slice(0, -1)) });
  });
  return fields;
}

/** What names a value. An environment variable may be written as {name, value}, and a patch is {path, value}. */
function nameOf({ path, parent }: Field): string {
  const key = path.findLast((segment) => typeof segment === 'string') ?? '';
  if (key !== 'value') return key;
  return textAt(parent, 'name') ?? textAt(parent, 'path')?.split('/').at(-1) ?? String(path.at(-2));
}

const MOST_ARGUMENTS = 12;

/** What is read before a value: the arguments up to its flag, or the name of its header. */
function leadOf(field: Field): string {
  const [{ parent }, index] = [field, field.path.at(-1)];
  if (/authorization$/i.test(nameOf(field))) return 'Authorization: ';
  if (!isList(parent) || typeof index !== 'number' || !textAt(parent, [index - 1])?.startsWith('-'))
    return '';
  return `${parent.slice(Math.max(0, index - MOST_ARGUMENTS), index).join(' ')} `;
}

const ADDRESS_KEY = /(proxy|url|uri|dsn)$/i;

/** What the form of a value says, which holds in any field. */
export function certaintyByForm(field: Field): Certainty | undefined {
  if (typeof field.value !== 'string') return undefined;
  const lead = leadOf(field);
  const spans = credentialsIn(lead + field.value).filter(({ end }) => end > lead.length);
  if (spans.length === 0) return undefined;
  const isLogin = ADDRESS_KEY.test(nameOf(field)) && hasLogin(field.value);
  return isLogin || spans.some(({ certainty }) => certainty === 'certain') ? 'certain' : 'possible';
}

/** An expression of Helm, ERB or Kubernetes that finds the value elsewhere. */
const EXPRESSION = /^((Bearer |Basic )?(\{\{.*\}\}|<%=.*%>|\$\(\w+\))|)$/s;
const METADATA = /(annotations|labels|selector)$/i;
const NAME = /^[-\w.]*$/;

/** As in the chart's `{secretName, secretKey}`, or a `secretKeyRef`. */
const isReference = (field: Field, text: string): boolean =>
  NAME.test(text) &&
  (/^existing|secretName$/i.test(nameOf(field)) ||
    /(Ref|[sS]ecretKeys)$/.test(String(field.path.at(-2))) ||
    (nameOf(field) === 'secretKey' && textAt(field.parent, 'secretName') !== undefined));

/** A run of letters and digits that nobody would choose as a name, unless it is an image's digest. */
const RANDOM = /(?<![a-z\d]|sha256:)(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20,}/i;
const CERTIFICATE = /-----BEGIN (CERTIFICATE|PUBLIC KEY)-----[A-Za-z\d+/=\s]*/g;
const IDENTIFIER_KEY = /(tag|image|digest|endpoint|host)$/i;
const NAME_KEY = /(bucket|hostname|address|domain)$/i;

function isSuspect(field: Field, text: string): boolean {
  const [name, keys] = [nameOf(field), field.path.filter((segment) => typeof segment === 'string')];
  if (NAME_KEY.test(name) && NAME.test(text)) return false;
  if (
    /(extraEnv|headers)$/i.test(keys.at(-2) ?? '') &&
    /secret|key|token|pass|auth|credential|license/i.test(name)
  )
    return true;
  if (/\.stringData\.|(Objects|Manifests|Deploy)\.[^.]+\.data\./i.test(field.path.join('.'))) return true;
  if (text.includes('{{')) return false;
  // In the chart a key that ends in `secret` names a Secret. Where its value cannot be such a name, it is the secret.
  if (/secret$/i.test(name) && /[^a-z\d.-]/.test(text.replace(/\$\{\w+\}/, ''))) return true;
  return RANDOM.test(text.replace(CERTIFICATE, '')) && !IDENTIFIER_KEY.test(name);
}

/** What the key of a value says, which holds where users write what they like. Elsewhere `password` may name a kind. */
export function certaintyByKey(field: Field): Certainty | undefined {
  const { path, value, parent } = field;
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const [name, text] = [nameOf(field), String(value).trim()];
  if (EXPRESSION.test(text) || (isSetting(text) && !/\s/.test(text)) || isReference(field, text))
    return undefined;
  const isSecretOfPair =
    (name === 'secretKey' && textAt(parent, 'accessKey') !== undefined) ||
    (name === 'secret' && path.at(-2) === 'client_options');
  const certainty = isSecretOfPair ? 'certain' : certaintyOfName(name);
  if (certainty === undefined) return isSuspect(field, text) ? 'possible' : undefined;
  return METADATA.test(String(path.at(-2))) || isList(parent) ? 'possible' : certainty;
}

/** Whether a chart value, or another that users write freely, must be kept out of what we print and store. */
export const mayBeCredential = (field: Field): boolean =>
  (certaintyByKey(field) ?? certaintyByForm(field)) !== undefined;
