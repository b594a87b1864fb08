// Credentials that show by their form, whatever key they stand under. Lengths are bounded to keep a search linear.
import { assignmentsIn, type Span } from './assignments';
import type { Certainty } from './names';
import { tokensIn } from './token-formats';

/** What Helm, ERB, Kubernetes or a shell fills in, and what stands in for a password in an example. */
const PLACEHOLDER =
  /\{\{.{0,500}?\}\}|<%=.{0,500}?%>|\$\([^()\n]{1,200}\)|\$\{[^}\s]{1,100}\}|(?<=[:=])(\$([A-Z_][A-Z\d_]*|[a-z_]+)|<[\w-]+>|\*+|%s|\(hidden\))(?=[@&\s"']|$)/gs;

/** Takes the place of each character of a placeholder. */
const GAP = '\0';

/** A form is what leads up to a credential, the credential itself, and what must follow it. */
const form = (certainty: Certainty, lead: RegExp, credential: RegExp, flags = '') => ({
  certainty,
  pattern: new RegExp(`(?:${lead.source})(?<credential>${credential.source})`, `gd${flags}`),
});

const ARGUMENT = /(?![-$`<\0])[^\s"']+/;
const WORD_START = /\b/;

/** With no scheme, `user:alice@example.com` may be a mere name. */
const USER = /(?<![^\s"'=,(])(?!mailto:|serviceAccount:)[\w.%+@\\\0-]{1,200}:/;
const LOGIN = form('possible', USER, /(?!\/\/|\d+,)[^\s@\0]{1,500}(?=@(?!sha256:))/);

const FORMS = [
  // After a host, `:3128/a@b` is a port and a path, and `:v1@sha256:` a tag and a digest.
  form(
    'certain',
    /:\/\/(?!git@)[^\s/:?#["',]{0,200}:/,
    /(?!\d+[/?#,;"'])[^\s@\0]{1,500}(?:@[^\s@/\0"',]{1,100}){0,4}(?=@(?!sha256:))/,
  ),
  form('certain', USER, /(?!\/\/|\d+,)[^\s@\0]{1,500}(?=@(?!sha256:)\S{1,255}?:\d{2,5}(?![\w:]))/),
  LOGIN,
  form('possible', /https?:\/\//, /[^\s/:@\0"',]{1,200}(?=@)/),
  form('certain', /[?&](?:sig|X-Amz-Signature|X-Goog-Signature)=/, /[\w%+/=]{16,}/),
  form('possible', /[?&]sig(?:nature)?=/, /[^\s&\0]+/, 'i'),
  form(
    'certain',
    /authorization(?:[\\"',\s]{1,80}value)?[\\"'\]:=>[\s]{1,40}(?:Bearer|Basic|Token) {1,4}/,
    /(?![a-z]+ [a-z])[\w.+/=~-]+/,
    'i',
  ),
  form('certain', /\bBearer /, /(?=[\w.+/=~-]{0,40}\d)[\w.+/=~-]{16,}/),
  form('certain', /\bIDENTIFIED (?:WITH \w{1,40} )?BY '/, ARGUMENT, 'i'),
  form('certain', /\bsentinel auth-pass \S{1,200} /, ARGUMENT, 'i'),
  // To other programs, `-u 1000:1000` and `--user git:git` are an owner and a group.
  form(
    'certain',
    /(?<![^\s"'])(?:-[a-zA-Z]{0,6}u|--(?:proxy-)?user)[ =]{1,44}["']?(?!\d+:|(?:root|git|nobody):(?:root|git|nogroup|nobody|\d{1,5})\b)[\w.@$"\0-]{1,200}:/,
    /(?![-$`<\0/]|\d{1,5}\b)[^\s"']+/,
  ),
  form(
    'certain',
    /\b(?:(?:redis|valkey)-cli\b[^\n|;&]{0,200}? -a |(?:sshpass|(?:docker|podman|skopeo|registry) login\b[^\n|;&]{0,200}?) -p ?|(?:mysql|mariadb)\w{0,8} (?:[^\n|;&]{0,200}? )?-p|ldap[a-z]{3,8} (?:[^\n|;&]{0,200}? )?-w )["']?/,
    ARGUMENT,
  ),
  form('certain', /-pass(?:in|out)? {1,40}["']?pass:/, ARGUMENT),
  form('certain', /"auth\\?": ?\\?"/, /[A-Za-z\d+/]{16,}=*/),
  form(
    'certain',
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){1,80}/,
    /[\w+/:-]{10}(?:(?!-----).)*/,
    's',
  ),
  // The formats that secretlint lacks: GitLab's other tokens, the key of age, a JSON Web Token, and more webhooks.
  form(
    'certain',
    WORD_START,
    /gl(?:pat|rtr?|dt|ptt|oas|agent|cbt|ft|imt|soat|ffct|wt)-[\w-]{20}[\w.-]*|GR1348941[\w-]{20}/,
  ),
  form('certain', WORD_START, /AGE-SECRET-KEY-1[A-Z\d]{58}/),
  form('certain', /(?<![\w-])/, /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/),
  form(
    'certain',
    /(?:discord(?:app)?\.com\/api\/webhooks|\.webhook\.office\.com\/webhookb2|hooks\.slack\.com\/(?:workflows|triggers))\//,
    /[\w@/-]{30,}/,
  ),
];

/** What parts a flag from its value where a text holds a list of arguments, as JSON or YAML. */
const AFTER_FLAG = /(?<=["' ]--?[a-z][\w-]{0,60})(\\?["'], ?\\?["']|\n {0,40}- )/g;

/** It keeps every position, so that a span fits the original too. */
const withGaps = (text: string): string =>
  text
    .replace(PLACEHOLDER, ({ length }) => GAP.repeat(length))
    .replace(AFTER_FLAG, ({ length }) => ' '.repeat(length));

const matchesOf = ({ certainty, pattern }: (typeof FORMS)[number], text: string): Span[] =>
  text.search(pattern) < 0
    ? []
    : Array.from(text.matchAll(pattern), ({ indices }) => {
        const [start = 0, end = 0] = indices?.groups?.credential ?? [];
        return { start, end, certainty };
      });

/** Most texts are a short word, or a name made of such words, which no form fits. */
const isPlain = (text: string): boolean =>
  /^[\w./-]{0,19}$/.test(text) || (/^[a-z\d._/-]*$/.test(text) && !/[a-z\d]{16}/.test(text));

export function credentialsIn(text: string): Span[] {
  if (isPlain(text)) return [];
  const literal = withGaps(text);
  return [
    ...FORMS.flatMap((each) => matchesOf(each, literal)),
    ...assignmentsIn(literal),
    ...tokensIn(text).map(([start, end]) => ({ start, end, certainty: 'certain' as const })),
  ];
}

/** For a text that is known to be an address. */
export const hasLogin = (address: string): boolean => matchesOf(LOGIN, withGaps(address)).length > 0;

export const HIDDEN = '(hidden)';

/** Another program's message, as it may be shown. */
export function masked(message: string): string {
  let [shown, at] = ['', 0];
  for (const { start, end } of credentialsIn(message).sort((a, b) => a.start - b.start)) {
    if (start >= at) shown += message.slice(at, start) + HIDDEN;
    at = Math.max(at, end);
  }
  return shown + message.slice(at);
}
