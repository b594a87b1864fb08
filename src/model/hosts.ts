import { BlockList, isIPv4 } from 'node:net';

/** The top-level names that no public DNS serves. */
const PRIVATE_NAME = /\.(svc|local|localhost|localdomain|internal|intranet|private|corp|home|lan|arpa)$/;

/** Loopback, link-local, and the ranges of RFC 1918 and RFC 6598. */
const PRIVATE_RANGES = [
  '127.0.0.0/8',
  '169.254.0.0/16',
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
];

export const isAddress = isIPv4;

/** Whether a host is an IPv4 address in a range such as `10.20.0.0/16`. Any other range holds none. */
export function isInRange(host: string, range: string): boolean {
  const [network = '', bits] = range.split('/');
  if (!isAddress(host) || !isAddress(network) || !(Number(bits) <= 32)) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits));
  return list.check(host);
}

/** Whether a name or an address means nothing on the Internet. */
export const isPrivateHost = (host: string): boolean =>
  !host.includes('.') ||
  PRIVATE_NAME.test(host.toLowerCase().replace(/\.$/, '')) ||
  PRIVATE_RANGES.some((range) => isInRange(host, range));
