import { EMAIL, SMTP } from '../../chart/keys/mail';
import type { Draft } from '../../model/draft';

const USUAL_PORTS = { starttls: 587, tls: 465, none: 25 };
const SECRET = 'smtp.credentialsSecret';

export function mail(draft: Draft): void {
  const { values, instance } = draft;
  if (!instance.spec.smtp) return;
  const { host, port, username, credentialsSecret, passwordKey = 'password' } = instance.spec.smtp;
  const security = instance.spec.smtp.security ?? (port === USUAL_PORTS.tls ? 'tls' : 'starttls');

  values.set(SMTP.enabled, true, 'smtp');
  values.copy(EMAIL.from, 'smtp.from');
  if (host === undefined) values.fromSecret(SMTP.address, SECRET, 'host');
  else values.copy(SMTP.address, 'smtp.host');
  if ((host ?? port) === undefined) values.fromSecret(SMTP.port, SECRET, 'port');
  else values.set(SMTP.port, port ?? USUAL_PORTS[security], 'smtp.port', 'smtp.security');
  // With both on, no mail leaves.
  const encryption = { tls: security === 'tls', starttls_auto: security === 'starttls' };
  values.set(SMTP, encryption, 'smtp.security', 'smtp.port');

  if (credentialsSecret === undefined) {
    values.set(SMTP.authentication, 'none');
    return;
  }
  values.set(SMTP.authentication, 'login');
  values.copy(SMTP.password.secret, SECRET);
  values.set(SMTP.password.key, passwordKey, 'smtp.passwordKey');
  if (username === undefined) values.fromSecret(SMTP.user_name, SECRET, 'username');
  else values.copy(SMTP.user_name, 'smtp.username');
  draft.needUserSecret(SECRET, [passwordKey], 'SMTP login');
}
