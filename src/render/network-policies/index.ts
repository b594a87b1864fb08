import { k8s } from '../../backends/common/k8s';
import { Reader } from '../../chart/reader';
import { isOpenShift } from '../../model/clusters';
import type { Draft } from '../../model/draft';
import type { Pods } from '../../model/flows';
import { groupBy } from '../../model/group-by';
import { jobsNamespaceOf } from '../../model/instance';
import { manifestOf, type Resource } from '../../model/resource';
import type { Peer } from '../../model/schema/closed-network';
import { ofJobs } from '../runner/jobs';
import type { Release } from '../sync/target';
import { checkPolicies } from './check';
import { type End, isPods, type Link } from './links';
import { Network } from './network';

const peerOf = ({ namespace, pods, cidr }: Peer): k8s.NetworkPolicyPeer =>
  cidr === undefined
    ? {
        namespaceSelector: namespace
          ? { matchLabels: { 'kubernetes.io/metadata.name': namespace } }
          : undefined,
        podSelector: pods && { matchLabels: pods },
      }
    : { ipBlock: { cidr } };

const peersOf = (end: End): k8s.NetworkPolicyPeer[] =>
  (isPods(end) ? [{ pods: end.labels }] : end).map(peerOf);

const portsOf = (ports: readonly number[], protocol = 'TCP'): k8s.NetworkPolicyPort[] =>
  ports.map((port) => ({ protocol, port: k8s.IntOrString.fromNumber(port) }));

const distinct = <Item>(items: readonly Item[]): Item[] =>
  groupBy(items, (item) => JSON.stringify(item)).map(([first]) => first);

/** One rule for each set of ports. A rule without peers lets anyone through, so none may come to be empty. */
const rulesOf = (links: readonly Link[], side: 'from' | 'to') =>
  groupBy(links, ({ ports }) => String(ports)).map((alike) => {
    const peers = alike.map((link) => peersOf(link[side]));
    const [{ ports }] = alike;
    return {
      [side]: peers.some(({ length }) => length === 0) ? undefined : distinct(peers.flat()),
      ports: ports && portsOf(ports),
    };
  });

function allowing({ name, labels }: Pods, links: readonly Link[]): k8s.NetworkPolicySpec {
  const isOurs = (end: End) => isPods(end) && end.name === name;
  const ingress = rulesOf(
    links.filter(({ to }) => isOurs(to)),
    'from',
  );
  const egress = rulesOf(
    links.filter(({ from }) => isOurs(from)),
    'to',
  );
  return {
    podSelector: { matchLabels: labels },
    policyTypes: ['Ingress', 'Egress'],
    ingress: ingress.length > 0 ? ingress : undefined,
    egress: egress.length > 0 ? egress : undefined,
  };
}

/** Some clouds' name servers and node-local caches answer at a link-local address, which no selector of pods matches. */
const LINK_LOCAL = '169.254.0.0/16';

/** Every pod may look up names, and do nothing else. OpenShift's name servers listen on 5353. */
function denyingTheRest({ instance: { spec, cluster } }: Draft): k8s.NetworkPolicySpec {
  const [namespace, ports] = isOpenShift(cluster) ? ['openshift-dns', [53, 5353]] : ['kube-system', [53]];
  return {
    podSelector: {},
    policyTypes: ['Ingress', 'Egress'],
    egress: [
      {
        to: peersOf(spec.networkPolicy?.dns ?? [{ namespace }, { cidr: LINK_LOCAL }]),
        ports: [...portsOf(ports, 'UDP'), ...portsOf(ports)],
      },
    ],
  };
}

/** The clouds' metadata services, which hand out the node's own credentials. */
const METADATA = { ports: [80, 8080], v4: [LINK_LOCAL], v6: ['fd00:ec2::/32', 'fd20:ce::254/128'] };

/** Some network plugins match no pod by its address. */
const ANYONE_BUT_METADATA: k8s.NetworkPolicyPeer[] = [
  { ipBlock: { cidr: '0.0.0.0/0', except: METADATA.v4 } },
  { ipBlock: { cidr: '::/0', except: METADATA.v6 } },
  { namespaceSelector: {} },
];

const reachesMetadata = ({ to, ports = [] }: k8s.NetworkPolicyEgressRule): boolean =>
  !to && ports.some(({ port }) => METADATA.ports.includes(Number(port?.value)));

/** Nothing reaches a job, not even another. A peer that names no namespace is in the instance's. */
function aroundJobs(draft: Draft, network: Network): Resource[] {
  const { instance } = draft;
  const namespace = jobsNamespaceOf(instance);
  if (namespace === undefined) return [];
  const jobs = { name: `${instance.name}.jobs`, labels: {} };
  const home = peerOf({ namespace: instance.namespace });
  const { egress: opened = [], ...policy } = allowing(jobs, network.ofJobs(jobs));
  const egress = [...(denyingTheRest(draft).egress ?? []), ...opened].map(({ to, ports }) => ({
    to: (reachesMetadata({ to, ports }) ? ANYONE_BUT_METADATA : to)?.map((peer) =>
      (peer.ipBlock ?? peer.namespaceSelector)
        ? peer
        : { ...peer, namespaceSelector: home.namespaceSelector },
    ),
    ports,
  }));
  const metadata = { name: jobs.name, namespace };
  return [
    ofJobs(manifestOf(k8s.KubeNetworkPolicy, { metadata, spec: { ...policy, podSelector: {}, egress } })),
  ];
}

/** The policies are in the layer of the backends: before the chart's first hook, and for as long as a database runs. */
export function networkPolicies(draft: Draft, release: Release, resources: readonly Resource[]): Resource[] {
  const { name, spec } = draft.instance;
  if (!spec.networkPolicy?.enabled) return [];
  const reader = new Reader(release);

  const network = new Network(draft, reader, resources);
  checkPolicies(draft, reader, resources, network.components);
  const links = network.links();
  const selected = distinct(links.flatMap(({ from, to }) => [from, to].filter(isPods)));
  const policies = [
    { name: `${name}.default-deny`, spec: denyingTheRest(draft) },
    ...selected.map((pods) => ({ name: pods.name, spec: allowing(pods, links) })),
  ];
  const ours = policies.map(({ name, spec }): Resource => ({
    manifest: manifestOf(k8s.KubeNetworkPolicy, { metadata: draft.metadata(name), spec }),
    placement: 'backends',
  }));
  return [...ours, ...aroundJobs(draft, network)];
}
