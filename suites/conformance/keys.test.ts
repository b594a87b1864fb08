import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { asText, instance } from '../../test/support/documents';
import { output, readTree, tempFolder } from '../../test/support/folder';
import { synth } from '../../test/support/synth';
import { CANARY, opened, seal, sealingFleet, secret } from './sealing';

const S3 = secret('acme-s3', { accessKey: 'id', secretKey: CANARY, endpoint: 'https://s3.example.com' });
const [RAILS, HOST] = ['acme-rails-secret', 'acme-gitlab-shell-host-keys'];
const fileOf = (name) => `secrets/default/acme/${name}.yaml`;
const fleet = () => sealingFleet({ 'instances/acme.yaml': instance({ secrets: { provider: 'sops' } }) });

test('sealing makes no keys, and prints the command that seals the running ones', () => {
  const root = fleet();
  expect(seal(root, S3).stdout).toContain(
    `kubectl -n acme get secret ${RAILS} ${HOST} -o yaml | npx gitlab-fleet secrets seal default/acme/acme --from -`,
  );
  expect(Object.keys(readTree(root)).join()).not.toContain(RAILS);

  const running = [secret(RAILS, { 'secrets.yml': CANARY }), secret(HOST, { ssh_host_rsa_key: CANARY })];
  expect(seal(root, running)).toMatchObject({ status: 0, stdout: expect.not.stringContaining('kubectl') });
  expect(opened(root, fileOf(RAILS))).toEqual({ 'secrets.yml': CANARY });
});

describe('--new-keys', () => {
  let root;
  beforeAll(() => {
    root = fleet();
    expect(seal(root, S3, ['acme', '--new-keys'])).toMatchObject({ status: 0, stderr: '' });
  });

  test("makes Rails keys of the chart's lengths, which Ruby reads", () => {
    const ruby = `keys = YAML.safe_load(STDIN.read)['production']
      signing = OpenSSL::PKey::RSA.new(keys.delete('openid_connect_signing_key'))
      puts keys.merge(bits: signing.n.num_bits).to_json`;
    const input = opened(root, fileOf(RAILS))['secrets.yml'];
    const keys = JSON.parse(output('ruby', ['-ryaml', '-rjson', '-ropenssl', '-e', ruby], { input }));
    const [hex, word] = [/^[\da-f]{128}$/, /^[\dA-Za-z]{32}$/].map((form) => expect.stringMatching(form));
    expect(keys).toEqual({
      secret_key_base: hex,
      otp_key_base: hex,
      db_key_base: hex,
      encrypted_settings_key_base: hex,
      active_record_encryption_primary_key: [word],
      active_record_encryption_deterministic_key: [word],
      active_record_encryption_key_derivation_salt: word,
      bits: 2048,
    });
    expect(keys.db_key_base).not.toBe(keys.otp_key_base);
  });

  test.each(['rsa', 'ecdsa', 'ed25519'])('makes a host key of the type %s, with its public half', (type) => {
    const [keys, file] = [opened(root, fileOf(HOST)), join(tempFolder(), 'key')];
    writeFileSync(file, keys[`ssh_host_${type}_key`], { mode: 0o600 });
    expect(output('ssh-keygen', ['-y', '-f', file]).trim()).toBe(keys[`ssh_host_${type}_key.pub`].trim());
  });

  test('gives the keys a home with no field set, and Flux writes the Rails keys only once', () => {
    const { files } = synth(readTree(root));
    const dist = (path) => parse(files.get(`default/acme/acme/${path}`));
    expect(dist('facts.yaml').keyHomes).toEqual({ railsSecret: ['sealed'], hostKeysSecret: ['sealed'] });
    const once = dist('secrets/kustomization.yaml').patches.filter((each) =>
      asText(each).includes('IfNotPresent'),
    );
    expect(once.map((each) => asText(each))).toEqual([expect.stringContaining(RAILS)]);
  });

  test('never replaces sealed keys', () => {
    const before = readFileSync(join(root, fileOf(RAILS)), 'utf8');
    expect(seal(root, undefined, ['acme', '--new-keys'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is sealed already'),
    });
    expect(readFileSync(join(root, fileOf(RAILS)), 'utf8')).toBe(before);
  });
});
