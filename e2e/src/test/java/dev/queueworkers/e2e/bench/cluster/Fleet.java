package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.bench.Samples;
import dev.queueworkers.e2e.harness.Cluster;
import dev.queueworkers.e2e.harness.Job;
import dev.queueworkers.e2e.harness.Manifest;
import dev.queueworkers.e2e.harness.Queue;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "fleet", description = "Many idle workloads of three queues, polled every second")
public final class Fleet extends Scenario {
    private static final Figure READY = Figure.lower("Seconds until all are ready");
    private static final Figure MEMORY = Figure.lower("Operator's memory, RSS MiB");
    private static final Figure CPU = Figure.lower("Operator's CPU seconds a minute");
    private static final Figure POLLS = Figure.higher("Depths read a minute");
    private static final Figure SCALE_UP = Figure.lower("Message to scale-up p95, s");
    private static final int APPLIED_AT_ONCE = 4;

    @Option(names = "--workloads")
    int count = 300;

    @Option(names = "--messages", description = "Each wakes one workload")
    int messages = 20;

    @Override
    String title() {
        return "Fleet: %d idle workloads".formatted(count);
    }

    @Override
    Contender ours() {
        return new Ours(slotsPerPod, 1);
    }

    @Override
    List<Peer> peers() {
        return List.of(new Peer(Keda.TUNED, Map.of(READY, 454.0, MEMORY, 295.0, CPU, 19.6, SCALE_UP, 3.4)));
    }

    @Override
    List<Consumer<Stage>> acts() {
        return List.of(this::measure);
    }

    private void measure(Stage stage) {
        List<Workload> workloads = IntStream.range(0, count)
                .mapToObj(n -> new Workload("w" + n, 3, 4, false))
                .toList();
        report(stage, READY, secondsUntilReady(stage, workloads));

        List<Pod> operator = List.of(stage.contender().operator());
        Pause.of(Duration.ofSeconds(15));
        Usage before = Usage.of(stage, operator);
        int requests = stage.requests();
        Instant from = Instant.now();
        Pause.of(Duration.ofMinutes(1));
        Usage after = Usage.of(stage, operator);
        requests = stage.requests() - requests;
        double minutes = seconds(from, Instant.now()) / 60;
        report(stage, MEMORY, after.rssMiB());
        report(stage, CPU, (after.cpuSeconds() - before.cpuSeconds()) / minutes);
        report(stage, POLLS, requests / minutes);
        report(stage, SCALE_UP, Samples.p95(scaleUps(stage, workloads)));
    }

    private static double secondsUntilReady(Stage stage, List<Workload> workloads) {
        // No node fits these pods: starting them is not the operator's work.
        Manifest application = stage.application().withPodSpec("nodeSelector: {bench: nowhere}");
        List<List<Manifest>> manifests = workloads.stream()
                .map(workload -> stage.contender().prepare(stage, workload, application))
                .toList();
        Instant start = Instant.now();

        try (ExecutorService threads = Executors.newFixedThreadPool(APPLIED_AT_ONCE)) {
            manifests.stream()
                    .map(group -> CompletableFuture.runAsync(() -> group.forEach(stage::create), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        stage.awaitReady(workloads.size());
        return seconds(start, Instant.now());
    }

    private List<Double> scaleUps(Stage stage, List<Workload> workloads) {
        var random = new Random(1);
        List<Workload> chosen = new ArrayList<>(workloads);
        Collections.shuffle(chosen, random);
        List<Double> delays = new ArrayList<>();
        try (SharedIndexInformer<Deployment> deployments = Cluster.CLIENT
                .apps()
                .deployments()
                .inNamespace(stage.namespace().name())
                .inform()) {
            for (Workload workload : chosen.subList(0, Math.min(messages, count))) {
                Queue queue = stage.queue(workload, random.nextInt(workload.queues()));
                String key = stage.namespace().name() + "/" + stage.contender().deploymentName(workload);
                Pause.of(Duration.ofMillis(random.nextInt(1000, 2000)));
                Instant sent = Instant.now();
                queue.send(new Job(workload.name(), 0, false).forLaravel());
                Cluster.eventually(key + " is scaled up")
                        .pollInterval(Duration.ofMillis(10))
                        .until(() ->
                                deployments.getStore().getByKey(key).getSpec().getReplicas() > 0);
                delays.add(seconds(sent, Instant.now()));
            }
        }
        return delays;
    }
}
