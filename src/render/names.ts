import type { Component } from '../chart/component';
import { mainObjectName } from '../chart/components';
import { secretName } from '../chart/components/common';
import { gitaly, STORAGES } from '../chart/components/gitaly';
import { kas } from '../chart/components/kas';
import { ROOT_PASSWORD } from '../chart/components/migrations';
import { pages } from '../chart/components/pages';
import { registry } from '../chart/components/registry';
import { RAILS_KEYS } from '../chart/components/shared-secrets';
import { HOST_KEYS, shell } from '../chart/components/shell';
import { mainDeployment, webservice } from '../chart/components/webservice';
import { RELATIVE_URL } from '../chart/keys/gitlab';
import { OBJECT_STORE } from '../chart/keys/object-storage';
import { POSTGRES } from '../chart/keys/postgres';
import { REDIS } from '../chart/keys/redis';
import { HOSTS } from '../chart/keys/routing';
import type { Rendered } from './render';

/** The Services of an instance. One is absent where its component is off, or runs elsewhere. */
export interface GitlabServices {
  /** The web interface, the API and Git over HTTP. */
  readonly webservice: string;
  /** Git over SSH. */
  readonly shell?: string;
  /** The repository server, unless Praefect stands before it. */
  readonly gitaly?: string;
  /** The container registry. */
  readonly registry?: string;
  /** The server for Kubernetes agents. */
  readonly kas?: string;
  /** GitLab Pages. */
  readonly pages?: string;
  /** The primary of a managed PostgreSQL. */
  readonly postgres?: string;
  /** A managed Redis, or the headless Service of its sentinels. */
  readonly redis?: string;
}

/** The Secrets of an instance. One is absent where nothing sets it up. */
export interface GitlabSecrets {
  /** The first password of the user root. */
  readonly rootPassword: string;
  /** The Rails keys. */
  readonly rails: string;
  /** The SSH host keys. */
  readonly hostKeys: string;
  /** GitLab's password for PostgreSQL. */
  readonly postgres?: string;
  /** Its password for Redis. */
  readonly redis?: string;
  /** The document by which Rails reaches object storage. */
  readonly objectStorage?: string;
}

/** What a neighbour needs to refer to an instance. */
export interface Names {
  readonly url: string;
  readonly releaseName: string;
  readonly services: GitlabServices;
  readonly secrets: GitlabSecrets;
}

/** Read from the final release, so that they follow every tier, override and patch. */
export function namesOf(rendered: Rendered): Names {
  const { reader: release, facts } = rendered;
  const isPlain = !release.isOn(HOSTS.https) && !release.isOn(HOSTS.gitlab.https);
  return {
    url: `${isPlain ? 'http' : 'https'}://${facts.domains.gitlab ?? ''}${release.text(RELATIVE_URL) ?? ''}`,
    releaseName: release.name,
    services: servicesOf(rendered),
    secrets: {
      rootPassword: secretName(ROOT_PASSWORD, release),
      rails: secretName(RAILS_KEYS, release),
      hostKeys: secretName(HOST_KEYS, release),
      postgres: release.text(POSTGRES.password.secret),
      redis: release.text(REDIS.auth.secret),
      objectStorage: release.text(OBJECT_STORE.connection.secret),
    },
  };
}

function servicesOf({ reader: release, facts }: Rendered): GitlabServices {
  const unlessOff = (component: Component, service = mainObjectName(component, release)) =>
    component.isOn(release) ? service : undefined;
  const managed = (role: 'postgres' | 'redis', host?: string) =>
    facts.modes[role] === 'managed' ? /([^.]+)\.[^.]+\.svc\b/.exec(host ?? '')?.[1] : undefined;
  return {
    webservice: `${mainObjectName(webservice, release)}-${mainDeployment(release)}`,
    shell: unlessOff(shell),
    gitaly: facts.gitaly.praefect ? undefined : unlessOff(gitaly, release.text(STORAGES.serviceName)),
    registry: unlessOff(registry),
    kas: unlessOff(kas),
    pages: unlessOff(pages),
    postgres: managed('postgres', facts.postgres.host),
    redis: managed('redis', facts.redis.sentinels?.[0] ?? facts.redis.host),
  };
}
