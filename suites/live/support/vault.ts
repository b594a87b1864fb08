// The secret store. It outlives a cluster, as a company's would.
import { apply, secret } from './api';
import { eventually } from './programs';

const ADDRESS = '127.0.0.1:8200';

/** By the ClusterSecretStore that logs in with it. */
const TOKENS = { vault: 'made-up', 'read-only': 'made-up-reader' };

/** With a `body`, it writes. */
async function vault(path, body) {
  const response = await fetch(`http://${ADDRESS}/v1/${path}`, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: { 'x-vault-token': TOKENS.vault },
  });
  if (!response.ok) throw new Error(`Vault answers ${response.status} for ${path}`);
  return response;
}

export const putInVault = (key, data) => vault(`secret/data/${key}`, { data });
export const readFromVault = async (key) => (await (await vault(`secret/data/${key}`)).json()).data.data;

export async function startVault(daemons) {
  const args = ['server', '-dev', `-dev-listen-address=${ADDRESS}`, `-dev-root-token-id=${TOKENS.vault}`];
  await daemons.start('vault', args);
  await eventually(() => putInVault('ready', { ready: 'yes' }));
  await vault('sys/policies/acl/reader', { policy: 'path "secret/*" { capabilities = ["read"] }' });
  await vault('auth/token/create', { id: TOKENS['read-only'], policies: ['reader'] });
}

const storeOf = (name) => ({
  apiVersion: 'external-secrets.io/v1',
  kind: 'ClusterSecretStore',
  metadata: { name },
  spec: {
    provider: {
      vault: {
        server: `http://${ADDRESS}`,
        path: 'secret',
        auth: { tokenSecretRef: { namespace: 'default', name: 'vault', key: name } },
      },
    },
  },
});

export const connectVault = () => apply(secret('default/vault', TOKENS), ...Object.keys(TOKENS).map(storeOf));
