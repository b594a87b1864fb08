import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../../test/support/folder';
import { StandIns } from '../stand-ins';
import { get, kubectl, PROXY_PORT } from './api';
import { controller, Daemons, eventually, exec, HOME } from './programs';
import { connectVault } from './vault';

export const kubeconfig = (token) => ({
  apiVersion: 'v1',
  kind: 'Config',
  'current-context': 'live',
  clusters: [
    { name: 'live', cluster: { server: 'https://127.0.0.1:443', 'insecure-skip-tls-verify': true } },
  ],
  users: [{ name: 'live', user: { token } }],
  contexts: [{ name: 'live', context: { cluster: 'live', user: 'live' } }],
});

export const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** A control plane, the operators and a sync tool, all real, around pods that are stand-ins. */
export class Cluster {
  daemons = new Daemons();

  constructor(readonly tool) {}

  /** Each start gives an empty cluster. */
  async start() {
    await this.startControlPlane(mkdtempSync(join(HOME, 'cluster-')));
    await kubectl('create', '--validate=false', '-f', controller('crds'));
    await kubectl('wait', 'crd', '--all', '--for', 'condition=Established', '--timeout', '5m');
    this.standIns = await new StandIns(kubeconfig).start();
    await this.startOperators();
    await this.tool.start(this.daemons);
  }

  async stop() {
    await this.standIns?.stop();
    await this.daemons.stop();
  }

  async startControlPlane(folder) {
    const token = randomUUID();
    const [key, certs] = [join(folder, 'accounts.key'), join(folder, 'certs')];
    writeFiles(HOME, { kubeconfig: kubeconfig(token) });
    writeFiles(folder, { 'tokens.csv': `${token},admin,admin,system:masters\n` });
    await exec('openssl', ['ecparam', '-name', 'prime256v1', '-genkey', '-noout', '-out', key]);
    await this.daemons.start('etcd', flags({ 'data-dir': join(folder, 'etcd'), 'unsafe-no-fsync': true }));
    await this.daemons.start(
      'kube-apiserver',
      flags({
        'etcd-servers': 'http://127.0.0.1:2379',
        'bind-address': '127.0.0.1',
        'advertise-address': '127.0.0.1',
        'secure-port': 443,
        'endpoint-reconciler-type': 'none',
        'cert-dir': certs,
        'token-auth-file': join(folder, 'tokens.csv'),
        'authorization-mode': 'RBAC',
        'service-account-issuer': 'https://kubernetes.default.svc',
        'service-account-key-file': key,
        'service-account-signing-key-file': key,
        'service-cluster-ip-range': '10.96.0.0/16',
      }),
    );
    await eventually(() => kubectl('get', '--raw', '/readyz'));
    await this.daemons.start('kubectl', ['proxy', `--port=${PROXY_PORT}`]);
    await this.daemons.start(
      'kube-controller-manager',
      flags({
        kubeconfig: join(HOME, 'kubeconfig'),
        'secure-port': 0,
        'leader-elect': false,
        'root-ca-file': join(certs, 'apiserver.crt'),
        'kube-api-qps': 100,
        // There are no metrics, and a pod's address on loopback is no valid endpoint.
        controllers: '*,-horizontalpodautoscaling,-endpoint,-endpointslice',
      }),
    );
    await eventually(async () => expect(await get('serviceaccounts', 'default/default')).toBeDefined());
  }

  async startOperators() {
    const start = (name, values, env) => this.daemons.start(controller(name), values, env);
    await start('external-secrets', flags({ 'metrics-addr': 0, 'live-addr': '127.0.0.1:8082' }));
    await start('redis-operator', [
      'manager',
      ...flags({ 'metrics-bind-address': 0, 'health-probe-bind-address': 0, 'enable-webhooks': false }),
    ]);
    // Percona's operator reads its image from its own pod.
    await kubectl('run', 'operator', '--image', 'percona-postgresql-operator');
    await start('percona-postgresql-operator', [], {
      DISABLE_TELEMETRY: 'true',
      HOSTNAME: 'operator',
      WATCH_NAMESPACE: '',
      OPERATOR_NAMESPACE: 'default',
      PGO_CONTROLLER_LEADER_ELECTION_ENABLED: 'false',
    });
    await connectVault();
  }
}
