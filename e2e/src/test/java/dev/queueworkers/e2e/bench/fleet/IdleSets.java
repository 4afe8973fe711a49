package dev.queueworkers.e2e.bench.fleet;

import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.operator.model.Tenant;
import dev.queueworkers.operator.status.Statuses;
import dev.queueworkers.protocol.Json;
import dev.queueworkers.sandbox.apiserver.ApiServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Sets of three queues on the sandbox's API server, with a namespace for each AWS account. */
final class IdleSets implements AutoCloseable {
    private final ApiServer server = new ApiServer();
    private final KubernetesClient kubernetes = server.newClient();
    private final Set<String> ready = ConcurrentHashMap.newKeySet();
    private final int count;
    private final List<String> namespaces;

    IdleSets(int count, int setsPerAccount) {
        this.count = count;
        namespaces = IntStream.range(0, Math.ceilDiv(count, setsPerAccount))
                .mapToObj(n -> "account-" + n)
                .toList();
        kubernetes.resources(QueueWorkerSet.class).inAnyNamespace().watch(new Watcher<>() {
            @Override
            public void eventReceived(Action action, QueueWorkerSet set) {
                if (set.getStatus() != null && Statuses.isReady(set.getStatus())) {
                    ready.add(set.getMetadata().getName());
                }
            }

            @Override
            public void onClose(WatcherException cause) {
                System.err.println("The watch of the sets ended: " + cause);
            }
        });
    }

    String url() {
        return server.url();
    }

    /** The first namespace is in the operator's own account, and each other has a role in another. */
    String tenants() {
        Map<String, Tenant> rules = new HashMap<>();
        for (int n = 0; n < namespaces.size(); n++) {
            String role = n == 0 ? null : "arn:aws:iam::%012d:role/queues".formatted(n);
            rules.put(namespaces.get(n), new Tenant(null, role, null));
        }
        return Json.write(rules);
    }

    boolean haveALeader() {
        return !kubernetes.leases().inAnyNamespace().list().getItems().isEmpty();
    }

    void create(int pollSeconds) {
        for (int n = 0; n < count; n++) {
            String manifest = """
        apiVersion: queueworkers.dev/v1alpha1
        kind: QueueWorkerSet
        metadata: {name: set-%1$d, namespace: %2$s}
        spec:
          suffix: -set-%1$d
          timeout: 60
          concurrency: 8
          queues: [{name: high}, {name: default}, {name: low}]
          scaling: {pollIntervalSeconds: %3$d}
          worker:
            mode: HTTP
            template: {spec: {containers: [{name: app, image: example-application}]}}
        """.formatted(n, namespaces.get(n % namespaces.size()), pollSeconds);
            kubernetes
                    .resource(kubernetes.getKubernetesSerialization().unmarshal(manifest, QueueWorkerSet.class))
                    .create();
        }
    }

    boolean areReady() {
        return ready.size() == count;
    }

    /** Leaves out the sets' own creation, and the leader's lease, which is in another namespace. */
    long operatorWrites() {
        return namespaces.stream().mapToLong(server::writes).sum() - count;
    }

    @Override
    public void close() {
        try (server) {
            kubernetes.close();
        }
    }
}
