import { CLOSED } from './closed';

export const RUNNER = { runner: { tokenSecret: 'runner-token' } };

/** With all that a runner must honour. */
export const EVERYTHING = {
  ...RUNNER,
  ...CLOSED,
  customCAs: [{ secret: 'corp-ca', keys: ['ca.crt'] }],
  objectStorage: { endpoint: 'http://s3.corp.example:9000', region: 'eu-1' },
};

/** A runner as the first release's users had to write it. */
export const written = (runner = {}, others = {}) => ({
  helm: { values: { 'gitlab-runner': { install: true, ...runner }, ...others } },
});

export const NAMED_TOKEN = { global: { runner: { registrationToken: { secret: 'runner-token' } } } };
