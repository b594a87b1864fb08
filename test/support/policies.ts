// NetworkPolicies as Kubernetes defines them. A party is a pod, `{namespace, labels}`, or else just an `{address}`.
import { BlockList, isIPv6 } from 'node:net';

const selects = ({ matchLabels = {} }, labels = {}) =>
  Object.entries(matchLabels).every(([key, value]) => labels[key] === value);

function isIn(cidr, address) {
  const [range, [network, bits]] = [new BlockList(), cidr.split('/')];
  const family = isIPv6(address) ? 'ipv6' : 'ipv4';
  if (isIPv6(network) !== isIPv6(address)) return false;
  range.addSubnet(network, Number(bits), family);
  return range.check(address, family);
}

function isPeer({ ipBlock, namespaceSelector, podSelector = {} }, party, home) {
  if (ipBlock) {
    const holds = (cidr) => party.address !== undefined && isIn(cidr, party.address);
    return holds(ipBlock.cidr) && !ipBlock.except?.some(holds);
  }
  if (party.namespace === undefined) return false;
  const isInNamespace = namespaceSelector
    ? selects(namespaceSelector, { 'kubernetes.io/metadata.name': party.namespace })
    : party.namespace === home;
  return isInNamespace && selects(podSelector, party.labels);
}

/** Whether the policies among `objects` let `from` open a connection: it must get out, and get in. */
export function allows(objects, from, to, port, protocol = 'TCP') {
  const passes = (pod, other, type, side) => {
    const isolating = objects.filter(
      ({ kind, metadata, spec }) =>
        kind === 'NetworkPolicy' &&
        metadata.namespace === pod.namespace &&
        spec.policyTypes.includes(type) &&
        selects(spec.podSelector, pod.labels),
    );
    const fits = (rule) =>
      (!rule[side]?.length || rule[side].some((peer) => isPeer(peer, other, pod.namespace))) &&
      (!rule.ports?.length || rule.ports.some((each) => each.port === port && each.protocol === protocol));
    return isolating.length === 0 || isolating.some(({ spec }) => spec[type.toLowerCase()]?.some(fits));
  };
  return passes(from, to, 'Egress', 'to') && passes(to, from, 'Ingress', 'from');
}
