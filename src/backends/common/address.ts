import { Key } from '../../chart/key';
import type { Draft } from '../../model/draft';
import { getIn } from '../../model/json';

/** A host stated inline goes with the usual port. Otherwise both are keys of the credentials Secret. */
export function setAddress(
  { instance, values }: Draft,
  backend: 'postgres' | 'redis' | 'redis.cache' | 'registry.database',
  server: Record<'host' | 'port', Key>,
  usualPort: number,
): void {
  const [host, port] = ['host', 'port'].map((key) => getIn(instance.spec, `${backend}.${key}`));
  if (host === undefined) values.fromSecret(server.host, `${backend}.credentialsSecret`, 'host');
  else values.copy(server.host, `${backend}.host`);
  if ((host ?? port) === undefined) values.fromSecret(server.port, `${backend}.credentialsSecret`, 'port');
  else values.set(server.port, port ?? usualPort, `${backend}.port`);
}
