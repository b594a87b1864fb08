// Patroni's metrics say nothing of the archive, and PostgreSQL counts a segment that pgBackRest drops as archived.
import { listAt, textAt } from '../../model/json';

export const WAL_METRICS = { name: 'wal-metrics', port: 9188 } as const;

export const [WAITING, DROPPED] = ['pgbackrest_wal_waiting_seconds', 'pgbackrest_wal_dropped_total'];

export const hasWalMetrics = (cluster: unknown): boolean =>
  listAt(cluster, 'spec.instances.0.sidecars').some(
    (sidecar) => textAt(sidecar, 'name') === WAL_METRICS.name,
  );

/** Takes the data volume's path and a port. The log only grows, so each scrape reads on from where the last ended. */
const SERVER = `import glob, http.server, os, socket, sys, time
volume, port = sys.argv[1], int(sys.argv[2])
read = dropped = 0

def count_dropped():
    global read, dropped
    for path in glob.glob(volume + "/pgbackrest/log/db-archive-push-async.log"):
        with open(path, "rb") as log:
            log.seek(read if read <= os.path.getsize(path) else 0)
            dropped += sum(b"dropped WAL file" in line for line in log)
            read = log.tell()
    return dropped

def longest_wait():
    for path in sorted(glob.glob(volume + "/pg[0-9][0-9]/pg_wal/archive_status/*.ready")):
        try:
            return time.time() - os.path.getmtime(path)
        except FileNotFoundError:
            pass
    return 0

class Metrics(http.server.BaseHTTPRequestHandler):
    timeout = 10
    def log_message(self, *_):
        pass
    def do_GET(self):
        text = "${WAITING} %d\\n${DROPPED} %d\\n" % (longest_wait(), count_dropped())
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.end_headers()
        self.wfile.write(text.encode())

class Server(http.server.HTTPServer):
    address_family = socket.AF_INET6 if socket.has_dualstack_ipv6() else socket.AF_INET

Server(("", port), Metrics).serve_forever()
`;

/** A container that ends would take the server's pod out of its Service. */
const NEVER_ENDING = 'python3 -c "$@"; sleep infinity';

/** Runs in the server's own image, which has Python for Patroni. */
export const walMetrics = (image: string) => ({
  name: WAL_METRICS.name,
  image,
  command: ['sh', '-c', NEVER_ENDING, 'sh', SERVER, '/pgdata', String(WAL_METRICS.port)],
  ports: [{ name: WAL_METRICS.name, containerPort: WAL_METRICS.port, protocol: 'TCP' }],
  resources: { requests: { cpu: '10m', memory: '32Mi' }, limits: { memory: '128Mi' } },
  securityContext: {
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    readOnlyRootFilesystem: true,
    runAsNonRoot: true,
    seccompProfile: { type: 'RuntimeDefault' },
  },
  volumeMounts: [{ name: 'postgres-data', mountPath: '/pgdata', readOnly: true }],
});
