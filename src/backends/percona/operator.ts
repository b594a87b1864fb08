import type { Operator } from '../../model/operator';

export const OPERATOR: Operator = {
  name: 'percona',
  title: 'Percona Operator for PostgreSQL',
  group: 'pgv2.percona.com',
  version: '3.0.0',
  repository: 'https://percona.github.io/percona-helm-charts',
  chart: 'pg-operator',
  values: () => ({ watchAllNamespaces: true }),
  usualNamespace: 'postgres-operator',
  image: (version) => `docker.io/percona/percona-postgresql-operator:${version}`,
  closedValues: ({ repository, pullSecrets }) => ({
    operatorImageRepository: repository,
    imagePullSecrets: pullSecrets,
  }),
  olm: {
    package: 'percona-postgresql-operator',
    certified: 'percona-postgresql-operator-certified',
    subscription: 'percona-postgresql-operator',
  },
};

/** The images released with that operator. It has no defaults of its own. */
export const IMAGES = {
  postgres: new Map([
    [16, 'docker.io/percona/percona-distribution-postgresql:16.14-1'],
    [17, 'docker.io/percona/percona-distribution-postgresql:17.10-1'],
  ]),
  pgBouncer: 'docker.io/percona/percona-pgbouncer:1.25.2-1',
  pgBackRest: 'docker.io/percona/percona-pgbackrest:2.58.0-2',
  /** It holds the binaries of every major. */
  upgrade: 'docker.io/percona/percona-distribution-postgresql-upgrade:18.4-17.10-16.14-15.18-14.23-1',
};

/** Begins the labels that it puts on what it makes. */
export const LABEL = 'postgres-operator.crunchydata.com';
