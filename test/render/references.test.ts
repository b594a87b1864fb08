import { instance, profile } from '../support/documents';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';

const OIDC = { name: 'openid_connect', secret: 'oidc' };
const SEARCH = { edition: 'ee', elasticsearch: { managed: true } };
const SEARCH_CA = 'acme-search-es-http-certs-public';
const omniauth = (result) => result.values().global.appConfig.omniauth;
const authorities = (result) => result.values().global.certificates?.customCAs;

describe('sso', () => {
  test('names each provider by reference, and holds new accounts for approval', () => {
    expect(omniauth(synthOne({ sso: [OIDC, { name: 'saml', secret: 'oidc', key: 'saml' }] }))).toEqual({
      enabled: true,
      providers: [
        { secret: 'oidc', key: 'provider' },
        { secret: 'oidc', key: 'saml' },
      ],
      allowSingleSignOn: ['openid_connect', 'saml'],
      blockAutoCreatedUsers: true,
    });
  });

  test("keeps a profile's policy on who gets an account", () => {
    const values = { global: { appConfig: { omniauth: { allowSingleSignOn: false } } } };
    const result = synth([
      profile('closed', { helm: { values } }),
      instance({ profile: 'closed', sso: [OIDC] }),
    ]);
    expect(omniauth(result)).toMatchObject({ enabled: true, allowSingleSignOn: false });
  });

  test("an empty list turns off a profile's providers", () => {
    const result = synth([profile('sso', { sso: [OIDC] }), instance({ profile: 'sso', sso: [] })]);
    expect(omniauth(result)).toBeUndefined();
  });

  test.each([
    [[OIDC, { ...OIDC, secret: 'other' }], /sso\[1\]\.name: there is already a provider/],
    [[OIDC, { ...OIDC, name: 'saml' }], /sso\[1\]\.secret: the key provider of oidc already holds/],
    [[{ name: 'saml' }], /sso\[0\]\.secret: is required/],
    [[{ ...OIDC, args: {} }], /sso\[0\]\.args: unknown field/],
    [[{ ...OIDC, name: '<%= 1 %>' }], /sso\[0\]\.name: is not valid/],
  ])('%j is an error', (sso, message) => {
    expect(errorsOf({ sso })).toEqual([expect.stringMatching(message)]);
  });
});

describe('customCAs', () => {
  const ca = (secret, ...keys) => ({ secret, keys });

  test.each([
    [{}, undefined],
    [{ customCAs: [{ secret: 'corp' }] }, [{ secret: 'corp' }]],
    [SEARCH, [ca(SEARCH_CA, 'ca.crt')]],
    [{ ...SEARCH, customCAs: [ca('corp', 'corp.crt')] }, [ca('corp', 'corp.crt'), ca(SEARCH_CA, 'ca.crt')]],
    [{ ...SEARCH, customCAs: [ca('corp', 'ca.crt')] }, [ca('corp', 'ca.crt'), ca(SEARCH_CA, 'tls.crt')]],
  ])('%j trusts every CA under a name of its own', (spec, expected) => {
    const result = synthOne(spec);
    expect(authorities(result)).toEqual(expected);
    expect(result.warnings).toEqual([]);
  });

  test.each([
    [{ customCAs: [ca('a', 'ca.crt'), ca('b', 'ca.crt')] }, /customCAs\[1\]: .* taken by a[^]*b\.crt/],
    [{ ...SEARCH, customCAs: [ca('a', 'ca.crt', 'tls.crt')] }, /customCAs: takes both/],
    [{ customCAs: [ca('a', 'ca.pem')] }, /keys\[0\]: is not valid[^]*ends in \.crt/],
  ])('%j is an error', (spec, message) => {
    expect(errorsOf(spec)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    { customCAs: [{ secret: 'a' }, ca('b', 'ca.crt')] },
    { ...SEARCH, customCAs: [{ secret: 'a' }] },
  ])('unlisted keys beside another CA warn: %j', (spec) => {
    expect(attempt([instance(spec)]).warnings).toEqual([
      expect.stringMatching(/customCAs\[0\]: lists no keys/),
    ]);
  });

  test.each([
    [[{ configMap: 'corp' }], [expect.stringMatching(/leaves out the CA of the managed Elasticsearch/)]],
    [[{ configMap: 'corp' }, { secret: SEARCH_CA }], []],
  ])("Elasticsearch's CA never pushes out a profile's helm.values %j", (customCAs, warnings) => {
    const shared = profile('corp', { helm: { values: { global: { certificates: { customCAs } } } } });
    const result = synth([shared, instance({ profile: 'corp', ...SEARCH })]);
    expect(authorities(result)).toEqual(customCAs);
    expect(result.warnings).toEqual(warnings);
  });
});

test("a store delivers the providers and CAs, but not Elasticsearch's own", () => {
  const { all } = synthOne({
    ...SEARCH,
    sso: [OIDC],
    customCAs: [{ secret: 'corp', keys: ['corp.crt'] }],
    secrets: { store: { name: 'vault' } },
  });
  const delivered = all('ExternalSecret').map(({ spec }) => spec.target.name);
  expect(delivered).toEqual(expect.arrayContaining(['oidc', 'corp']));
  expect(delivered).not.toContain(SEARCH_CA);
});
