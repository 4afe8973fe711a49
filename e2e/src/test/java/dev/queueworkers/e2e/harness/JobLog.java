package dev.queueworkers.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The application's own record of its jobs. All workers append to one file on one node, so it outlives them and its
 * lines are in true order.
 */
public final class JobLog {
    private final String namespace;
    private final PodResource reader;
    private final Pod running;

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Line(String event, String id, int attempt, String pod, long time) {}

    JobLog(String namespace) {
        this.namespace = namespace;
        Pod pod = Manifest.YAML.unmarshal(JobLog.class.getResourceAsStream("/job-log-pod.yaml"), Pod.class);
        pod.getSpec().getContainers().getFirst().setImage(Settings.exampleImage());
        reader = Cluster.CLIENT.pods().inNamespace(namespace).resource(pod);
        reader.create();
        running = reader.waitUntilReady(3, TimeUnit.MINUTES);
    }

    /** Has the set's application write here. */
    public Manifest attachTo(Manifest set) {
        Object volumes = running.getSpec().getVolumes().stream()
                .filter(volume -> volume.getHostPath() != null)
                .toList();
        String hostname = Cluster.CLIENT
                .nodes()
                .withName(running.getSpec().getNodeName())
                .require()
                .getMetadata()
                .getLabels()
                .get("kubernetes.io/hostname");
        return set.withPodSpec("""
                        nodeSelector: {kubernetes.io/hostname: %s}
                        volumes: %s
                        """.formatted(hostname, Manifest.YAML.asJson(volumes)))
                .withApplication("""
                        env: [{name: JOB_LOG, value: %s}]
                        volumeMounts: [{name: job-log, mountPath: /job-log}]
                        """.formatted(path()));
    }

    /** Where the application finds the file. */
    public String path() {
        return "/job-log/" + namespace;
    }

    /** Every attempt so far, in the order they started. */
    public List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        Map<List<Object>, Deque<Integer>> open = new HashMap<>();
        int concurrent = 0;
        for (String text :
                reader.getLog().lines().filter(text -> text.endsWith("}")).toList()) {
            Line line = Manifest.YAML.unmarshal(text, Line.class);
            Instant time = Instant.ofEpochMilli(line.time());
            Deque<Integer> same =
                    open.computeIfAbsent(List.of(line.pod(), line.id(), line.attempt()), _ -> new ArrayDeque<>());
            if (line.event().equals("start")) {
                same.add(runs.size());
                runs.add(new Run(line.id(), line.attempt(), line.pod(), ++concurrent, time, null));
            } else {
                int index = same.remove();
                runs.set(index, runs.get(index).endedAt(time));
                concurrent--;
            }
        }
        return runs;
    }

    public List<Run> awaitStarted(int count) {
        return Cluster.eventually(count + " jobs have started").until(this::runs, runs -> runs.size() >= count);
    }

    public List<Run> awaitEnded(int count) {
        Cluster.eventually("jobs have ended")
                .untilAsserted(
                        () -> assertThat(runs().stream().filter(Run::hasEnded).count())
                                .isGreaterThanOrEqualTo(count));
        return runs();
    }

    /** Asserts that these jobs and no others ran, each once, to its end, as attempt 1. */
    public void assertRanOnce(List<Job> jobs) {
        List<Run> runs = runs();
        assertThat(runs)
                .extracting(Run::id)
                .containsExactlyInAnyOrderElementsOf(jobs.stream().map(Job::id).toList());
        assertThat(runs).allMatch(Run::hasEnded, "ended").allMatch(run -> run.attempt() == 1, "attempt 1");
    }
}
