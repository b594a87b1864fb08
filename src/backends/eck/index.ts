import { waitFor } from '../../model/steps/kubectl';
import type { SearchBackend } from '../roles';
import { build } from './build';
import { changes } from './changes';
import { unreadiness } from './health';
import { CLUSTER_LABEL, flows, HTTP_PORT, images } from './network';

/** Elasticsearch run by ECK. */
export const eck: SearchBackend = {
  serves: () => true,
  honours: { fields: [], name: 'ECK', choose: 'Set elasticsearch.managed to true' },
  build,
  destinations: () => [],
  managed: {
    operator: {
      name: 'eck',
      title: 'Elastic Cloud on Kubernetes',
      group: 'elasticsearch.k8s.elastic.co',
      version: '3.5.0',
      repository: 'https://helm.elastic.co',
      chart: 'eck-operator',
      usualNamespace: 'elastic-system',
      image: (version) => `docker.elastic.co/eck/eck-operator:${version}`,
      closedValues: ({ repository, pullSecrets }) => ({
        image: repository && { repository },
        imagePullSecrets: pullSecrets,
      }),
      olm: { package: 'elastic-cloud-eck', certified: 'elasticsearch-eck-operator-certified' },
    },
    kinds: {
      holdData: ['Elasticsearch'],
      others: [],
      applied: ['elasticsearches'],
      visible: ['elasticsearches'],
    },
    changes,
    images,
    proxied: () => [],
    flows,
    monitoring: (name) => ({
      claims: `elasticsearch-data-${name}-es-default-[0-9]+`,
      // Neither ECK nor Elasticsearch serves a cluster's metrics in Prometheus's format.
      monitor: undefined,
      alerts: () => [],
    }),
    unreadiness,
    compare: () => [],
    retainedSelector: (name) => `${CLUSTER_LABEL}=${name}`,
    waitUntilReady: (store) => waitFor(store, '.status.phase', 'Ready'),
    access: (name, namespace) => ({
      url: `https://${name}-es-http.${namespace}.svc:${HTTP_PORT}`,
      username: 'elastic',
      login: {
        madeBy: 'operator',
        name: `${name}-es-elastic-user`,
        keys: ['elastic'],
        usedBy: 'advanced search',
        field: 'elasticsearch.managed',
      },
      // ECK publishes its CA twice: alone, and in the server's chain.
      authority: { secret: `${name}-es-http-certs-public`, keys: ['ca.crt', 'tls.crt'] },
    }),
  },
};
