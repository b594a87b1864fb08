import { OMNIAUTH } from '../../chart/keys/gitlab';
import type { Draft } from '../../model/draft';

export function signOn({ instance, values, secrets, report }: Draft): void {
  const providers = (instance.spec.sso ?? []).map(({ key = 'provider', ...rest }) => ({ ...rest, key }));
  if (providers.length === 0) return;
  const references = providers.map(({ secret, key }) => ({ secret, key }));
  values.set(OMNIAUTH, { enabled: true, providers: references }, 'sso');
  // A provider such as Google vouches for anyone at all, so a new account waits for approval. These are built-in
  // defaults, which leaves the last word to a policy in any layer's helm.values.
  values.set(OMNIAUTH, { allowSingleSignOn: providers.map(({ name }) => name), blockAutoCreatedUsers: true });

  for (const [index, { name, secret, key }] of providers.entries()) {
    const earlier = providers.slice(0, index);
    if (earlier.some((other) => other.name === name)) {
      const fix = 'Give each provider its own name, here and in its Secret.';
      report('error', ['sso', index, 'name'], `there is already a provider named ${name}`, fix);
    } else if (earlier.some((other) => other.secret === secret && other.key === key)) {
      const message = `the key ${key} of ${secret} already holds another provider`;
      report('error', ['sso', index, 'secret'], message, 'Give each provider its own Secret or key.');
    }
    const usedBy = `sign-on with ${name}`;
    secrets.push({ madeBy: 'user', name: secret, keys: [key], usedBy, field: 'sso', delivered: true });
  }
}
