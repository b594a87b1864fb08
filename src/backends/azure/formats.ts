import { type Lines, REGISTRY_BUCKET } from '../common/composition';
import { loginSections, option } from '../common/repository';

export const [ACCOUNT_NAME, ACCOUNT_KEY] = ['accountName', 'accountKey'];

export const DOMAIN = 'blob.core.windows.net';

export const toolbox: Lines = (write, keyless) => [
  `azure_storage_account_name: ${write.text(ACCOUNT_NAME)}`,
  ...(keyless ? [] : [`azure_storage_access_key: ${write.text(ACCOUNT_KEY)}`]),
  `azure_storage_domain: ${DOMAIN}`,
];

/** For fog. The chart turns the account and its key into Workhorse's TOML. */
export const rails: Lines = (write, keyless) => ['provider: AzureRM', ...toolbox(write, keyless)];

/** The driver has renamed this parameter since the chart's documentation was written, and skips what it does not know. */
const BY_IDENTITY = ['credentials_type', 'credentialstype'].map((name) => `  ${name}: default_credentials`);

export const registry: Lines = (write, keyless) => [
  'azure_v2:',
  `  accountname: ${write.text(ACCOUNT_NAME)}`,
  ...(keyless ? BY_IDENTITY : [`  accountkey: ${write.text(ACCOUNT_KEY)}`]),
  `  container: ${write.text(REGISTRY_BUCKET)}`,
];

export const repositoryLogin: Lines = (write) =>
  loginSections([
    option('azure-account', write.plain(ACCOUNT_NAME)),
    option('azure-key', write.plain(ACCOUNT_KEY)),
  ]);
