package dev.queueworkers.e2e.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queueworkers.e2e.harness.Cluster;
import dev.queueworkers.e2e.harness.Manifest;
import dev.queueworkers.e2e.harness.Settings;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** What the processes of some pods use, as their node's /proc has it. Containers need no shell for this. */
record Usage(double pssMiB, double rssMiB, double cpuSeconds) {
    private static final double TICKS_A_SECOND = 100;

    /** The pods must share a node. */
    static Usage of(Stage stage, List<Pod> pods) {
        String containers = pods.stream()
                .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
                .map(container -> container.getContainerID().replaceFirst(".*//", ""))
                .collect(Collectors.joining("|"));
        String script = """
            for process in /proc/[0-9]*; do
              grep -qsE '%s' $process/cgroup || continue
              sed 's/.*) /stat /' $process/stat
              grep -E '^[PR]ss:' $process/smaps_rollup
            done
            true
            """.formatted(containers);
        String meter = meter(stage, pods.getFirst().getSpec().getNodeName());
        List<List<String>> lines = Cluster.kubectl(
                        "", "exec", meter, "-n", stage.namespace().name(), "--", "sh", "-c", script)
                .lines()
                .map(line -> List.of(line.split("\\s+")))
                .toList();
        var usage = new Usage(
                sum(lines, "Pss:", 1) / 1024,
                sum(lines, "Rss:", 1) / 1024,
                (sum(lines, "stat", 12) + sum(lines, "stat", 13)) / TICKS_A_SECOND);
        assertThat(usage.pssMiB()).as("memory seen in %s", lines).isPositive();
        return usage;
    }

    private static double sum(List<List<String>> lines, String key, int field) {
        return lines.stream()
                .filter(line -> line.getFirst().equals(key))
                .mapToDouble(line -> Double.parseDouble(line.get(field)))
                .sum();
    }

    private static String meter(Stage stage, String node) {
        String name = "meter-" + node;
        PodResource pod =
                Cluster.CLIENT.pods().inNamespace(stage.namespace().name()).withName(name);
        if (pod.get() == null) {
            stage.create(Manifest.of("""
                    apiVersion: v1
                    kind: Pod
                    metadata: {name: %s}
                    spec:
                      nodeName: %s
                      hostPID: true
                      terminationGracePeriodSeconds: 1
                      containers:
                        - name: meter
                          image: %s
                          command: [sleep, infinity]
                          securityContext: {runAsUser: 0, capabilities: {add: [SYS_PTRACE]}}
                    """.formatted(name, node, Settings.exampleImage())));
            pod.waitUntilReady(3, TimeUnit.MINUTES);
        }
        return name;
    }
}
