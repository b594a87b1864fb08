import type { Flow } from '../../model/flows';
import { listAt, textAt } from '../../model/json';
import type { Manifest } from '../../model/resource';
import type { Images } from '../backend';

export const CLUSTER_LABEL = 'elasticsearch.k8s.elastic.co/cluster-name';
export const HTTP_PORT = 9200;
const TRANSPORT_PORT = 9300;

/** The init containers run the server's image. */
export const images: Images = {
  of: (server) => ({
    'spec.image':
      textAt(server, 'spec.image') ??
      `docker.elastic.co/elasticsearch/elasticsearch:${textAt(server, 'spec.version') ?? ''}`,
  }),
  pullSecrets: (server) =>
    listAt(server, 'spec.nodeSets').map((_, set) => `spec.nodeSets.${set}.podTemplate.spec.imagePullSecrets`),
  inPlans: () => [],
};

export function flows({ metadata: { name } }: Manifest): Flow[] {
  const nodes = { name, labels: { [CLUSTER_LABEL]: name } };
  return [
    { from: 'clients', to: nodes, ports: [HTTP_PORT] },
    { from: 'operator', to: nodes, ports: [HTTP_PORT] },
    // A node's pre-stop hook announces its shutdown through the Service, which may lead to any node.
    { from: nodes, to: nodes, ports: [HTTP_PORT, TRANSPORT_PORT] },
  ];
}
