import { destinationsOf, serverIn } from '../../backends';
import { installsOperators, isOpenShift, releaseKindOf } from '../../model/clusters';
import type { Draft } from '../../model/draft';
import { type Caller, type Destination, destinationOf, type Pods } from '../../model/flows';
import type { Operator } from '../../model/operator';
import { getIn } from '../../model/json';
import { isProxied } from '../../model/proxy';
import type { Resource } from '../../model/resource';
import { runnerName } from '../../model/runner';
import { OPERATORS_NAMESPACE } from '../operators/catalog';
import { targetOf } from '../sync';
import type { Release } from '../sync/target';
import { amongGitlab, fromPrometheus, fromUsers } from './gitlab-links';
import { GitlabPods } from './gitlab-pods';
import { ANYONE, type End, type Link, links, linksTo } from './links';
import { databaseAt, directories, externalGitaly, mailboxes, mailServers, registryServer } from './outside';

const API_SERVER_PORTS = [443, 6443];
const GEO_PEERS: Destination = { host: undefined, ports: [443] };
const WEBHOOK_PORT = 9443;
const ACME_SOLVER_PORT = 8089;

/** Envoy Gateway's pods listen this far above a privileged port of their Service. */
const ENVOY_PORT_SHIFT = 10_000;

/** Every connection that an instance's pods take or open, but for DNS. It reads the objects as they are patched. */
export class Network {
  private readonly pods: GitlabPods;
  private readonly settings;

  constructor(
    private readonly draft: Draft,
    private readonly release: Release,
    private readonly resources: readonly Resource[],
  ) {
    this.pods = new GitlabPods(draft.instance.name, release);
    this.settings = draft.instance.spec.networkPolicy ?? {};
  }

  links(): Link[] {
    const { pods } = this;
    const { spec } = this.draft.instance;
    return [
      ...amongGitlab(pods),
      ...fromUsers(pods, spec, this.controller),
      ...fromPrometheus(pods, this.prometheus),
      ...this.toApiServer(pods.hooks),
      ...this.resources.flatMap((resource) => this.ofBackend(resource)),
      ...this.toServers(pods.clientsOf('postgres'), destinationsOf('postgres', spec)),
      ...this.toServers(pods.clientsOf('redis'), destinationsOf('redis', spec)),
      ...this.toObjectStorage(pods.clientsOf('objectStorage')),
      ...this.toServers(pods.rails(), [
        ...mailServers(this.release.values),
        ...directories(this.release.values),
      ]),
      // A shard fetches from an external server the repositories that are moved to it.
      ...this.toServers(pods.rails('gitlab-shell', 'kas', 'gitaly'), externalGitaly(this.release.values)),
      ...this.toServers(pods.of('mailroom'), mailboxes(this.release.values)),
      ...this.toServers(pods.rails(), databaseAt(this.release.values, 'global.geo.psql')),
      ...this.toServers(pods.ofRegistryDatabase(), registryServer(pods.registryDatabase)),
      // A secondary's Shell passes Git over SSH on to the primary.
      ...this.overHttp(
        pods.rails('gitaly', 'gitlab-shell', 'registry'),
        pods.isOn('global.geo.enabled') ? [GEO_PEERS] : [],
      ),
      // Webhooks and integrations, and Gitaly's imports and mirrors.
      ...this.toProxy(pods.rails('gitaly', 'mailroom')),
      ...this.toListed(pods.all),
      ...this.ofNeighbours(),
      ...this.ofRunner(),
    ];
  }

  /** What the pods of the runner's jobs may open. They get signed URLs, and so need no identity from the node. */
  ofJobs(jobs: Pods): Link[] {
    const buckets = destinationsOf('objectStorage', this.draft.instance.spec).filter(
      ({ isLocal }) => !isLocal,
    );
    return [...this.ofCi(jobs), ...this.overHttp([jobs], buckets), ...this.toListed(jobs)];
  }

  private ofRunner(): Link[] {
    const { name, spec } = this.draft.instance;
    if (!spec.runner) return [];
    const labels = { ...this.pods.all.labels, app: runnerName(this.release.name, this.release.values) };
    const runner = { name: `${name}.runner`, labels };
    return [...this.ofCi(runner), ...this.toObjectStorage([runner]), ...this.toApiServer([runner])];
  }

  /** GitLab is reached as users reach it. Behind a Service, a policy sees the controller's own port. */
  private ofCi(from: Pods): Link[] {
    const port = getIn(this.release.values, 'global.hosts.https') === false ? 80 : 443;
    const { ingressFrom } = this.settings;
    const mayBeEnvoy = !ingressFrom && this.pods.isOn('global.gatewayApi.enabled');
    return [
      ...links([from], ANYONE, [port]),
      ...links(mayBeEnvoy ? [from] : [], ANYONE, [port + ENVOY_PORT_SHIFT]),
      ...links([from], ingressFrom),
      ...this.toProxy([from]),
    ];
  }

  private toListed(from: Pods): Link[] {
    return (this.settings.egressTo ?? []).flatMap(({ ports, ...peer }) =>
      links([from], Object.keys(peer).length > 0 ? [peer] : ANYONE, ports),
    );
  }

  private get controller(): End {
    return this.settings.ingressFrom ?? ANYONE;
  }

  private get prometheus(): End[] {
    const { spec, cluster } = this.draft.instance;
    const namespace = isOpenShift(cluster) ? 'openshift-user-workload-monitoring' : 'monitoring';
    const peers = this.settings.monitoringFrom ?? (spec.monitoring?.enabled ? [{ namespace }] : undefined);
    return peers ? [peers] : [];
  }

  private operator({ usualNamespace }: Operator): End {
    const namespace = installsOperators(this.draft.instance.cluster) ? OPERATORS_NAMESPACE : usualNamespace;
    return this.settings.operatorsFrom ?? [{ namespace }];
  }

  private toApiServer(from: readonly Pods[]): Link[] {
    const { apiServer } = this.settings;
    return apiServer ? links(from, apiServer) : links(from, ANYONE, API_SERVER_PORTS);
  }

  private toServers(from: readonly Pods[], servers: readonly Destination[]): Link[] {
    return servers.flatMap((server) => linksTo(from, server, this.draft.instance.namespace));
  }

  private toProxy(from: readonly Pods[]): Link[] {
    const url = this.draft.instance.spec.proxy?.url;
    return this.toServers(from, url === undefined ? [] : [destinationOf(url)]);
  }

  private toObjectStorage(from: readonly Pods[]): Link[] {
    return this.overHttp(from, destinationsOf('objectStorage', this.draft.instance.spec));
  }

  private overHttp(from: readonly Pods[], servers: readonly Destination[]): Link[] {
    const { spec } = this.draft.instance;
    // A host that we do not know may be among the exceptions.
    const mayBeDirect = (server: Destination) =>
      !isProxied(spec.proxy, server) || (server.host === undefined && spec.proxy?.noProxy !== undefined);
    return [
      ...this.toServers(from, servers.filter(mayBeDirect)),
      ...(servers.some((server) => isProxied(spec.proxy, server)) ? this.toProxy(from) : []),
    ];
  }

  private ofBackend(resource: Resource): Link[] {
    const server = serverIn(resource);
    if (!server) return [];
    const [{ role, backend }, { manifest }] = [server, resource];
    const callers = (caller: Caller): readonly End[] => {
      if (caller === 'clients') return [...this.pods.clientsOf(role), ...this.waitingFor(manifest)];
      if (caller === 'operator') return [this.operator(backend.operator)];
      return caller === 'monitoring' ? this.prometheus : [caller];
    };
    return backend.flows(manifest).flatMap((flow) => {
      if ('ports' in flow) return links(callers(flow.from), flow.to, flow.ports);
      return flow.to === 'apiServer' ? this.toApiServer([flow.from]) : this.toObjectStorage([flow.from]);
    });
  }

  /** The sync tool's hooks that wait for a store, or for an object of its name. Kubernetes labels a Job's pods. */
  private waitingFor({ metadata }: Resource['manifest']): Pods[] {
    const target = targetOf(this.draft.instance.cluster);
    return this.resources
      .filter(({ manifest }) => manifest.metadata.name === metadata.name)
      .flatMap((resource) => target.waitJobs(resource))
      .map(
        ({
          manifest: {
            metadata: { name },
          },
        }) => ({ name, labels: { 'job-name': name } }),
      );
  }

  /** The pods that others start in the namespace on the instance's behalf. */
  private ofNeighbours(): Link[] {
    const { name, cluster } = this.draft.instance;
    const solver = { name: `${name}.acme-solver`, labels: { 'acme.cert-manager.io/http01-solver': 'true' } };
    const isIssued = this.draft.secrets.some(
      ({ madeBy, field }) => madeBy === 'operator' && field.startsWith('ingress.'),
    );
    const operator = { name: `${name}.operator`, labels: { 'control-plane': 'controller-manager' } };
    const operators = releaseKindOf(cluster) === 'gitlab-operator' ? [operator] : [];
    return [
      ...links([this.controller], isIssued ? solver : undefined, [ACME_SOLVER_PORT]),
      ...this.toApiServer(operators),
      // The API server's calls may come through a tunnel, from an address that is not its own.
      ...links([ANYONE], operators[0], [WEBHOOK_PORT]),
    ];
  }
}
