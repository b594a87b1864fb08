// What the name of a key, a variable or a flag says of its value.

/** An input is refused for what is certain. What is possible is only kept out of what we print and store. */
export type Certainty = 'certain' | 'possible';

// In the chart `secret` names a Secret and `...Key` one of its keys, so those are certain only in other spellings.
const CERTAIN = [
  /(passw(or)?d|passphrase|token|(client|app)[-_]?secret|secret[-_]?access[-_]?key|api[-_]?key|activation_?code)$/i,
  /((bind|root)[-_]?pw|requirepass|masterauth|(auth|sentinel)[-_]pass)$/i,
  /(^|[_.])(secret_?key|private_key|key_base|storage_access_key|json_key_string)$|^accountkey$/,
  /^(Secret|Account|Private|SharedAccess)Key$/,
  /^[A-Z\d_]*(_PASS|_PWD?|SECRET|(SECRET|PRIVATE)_KEY|KEY_BASE|REDISCLI_AUTH)$/,
];

const POSSIBLE =
  /(credentials?|(secret|access|private|account|license|encryption|signing)[-_]?key(_id|_base)?|key_string|key[-_]?secret|_secret|[-_.]pass|_pwd?|dsn|authorization|dockerconfigjson)$/i;

/** Of nginx, sudo, and flags that take no value. */
const UNRELATED = /^((proxy|fastcgi|uwsgi|scgi|grpc)_pass|NOPASSWD|--(no|skip)-.*)$/;

export function certaintyOfName(name: string): Certainty | undefined {
  if (UNRELATED.test(name)) return undefined;
  if (CERTAIN.some((pattern) => pattern.test(name))) return 'certain';
  return POSSIBLE.test(name) ? 'possible' : undefined;
}

const SWITCH = /^(true|false|yes|no|on|off|[tfyn01]|(en|dis)abled?|null|nil|none)$/i;
const FILE = /^(~|\.\.?|file:\/{0,2})?\/[a-z_.][a-z\d_.-]*(\/|$)/;

/** A switch or a file is no credential, whatever its name. */
export const isSetting = (value: string): boolean => SWITCH.test(value) || FILE.test(value);
