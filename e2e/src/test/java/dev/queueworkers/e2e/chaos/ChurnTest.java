package dev.queueworkers.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queueworkers.e2e.harness.AppliedSet;
import dev.queueworkers.e2e.harness.Disruptions;
import dev.queueworkers.e2e.harness.Job;
import dev.queueworkers.e2e.harness.JobLog;
import dev.queueworkers.e2e.harness.Run;
import dev.queueworkers.e2e.harness.TestNamespace;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ChurnTest {
    @RegisterExtension
    final TestNamespace namespace = TestNamespace.of("churn");

    @Test
    void aRolloutAndTwoEvictionsKeepTheBudgetAndCutNoJob() {
        JobLog log = namespace.startJobLog();
        AppliedSet set = namespace
                .apply(log.attachTo(namespace.httpSet()).withSpec("concurrency: 8"))
                .awaitReady();
        List<Job> jobs = Job.many("churn", Disruptions.CHURN_ROUNDS * 8, Duration.ofSeconds(15));

        set.queue("default").send(jobs);
        Disruptions.churn(log, 8, set::pods, () -> Disruptions.rollOut(set));

        List<Run> runs = log.awaitEnded(jobs.size());
        assertThat(runs.stream().mapToInt(Run::concurrent).max()).hasValue(8);
        log.assertRanOnce(jobs);
    }

    @Test
    void scalingByHandInARolloutAddsNoJob() {
        JobLog log = namespace.startJobLog();
        AppliedSet set = namespace
                .apply(log.attachTo(namespace.httpSet()).withSpec("concurrency: 4"))
                .awaitReady();
        List<Job> jobs = Job.many("long", 12, Duration.ofSeconds(10));
        set.queue("default").send(jobs);
        log.awaitStarted(4);

        Pod first = set.pods().getFirst();
        Disruptions.rollOut(set);
        Disruptions.evict(first);
        // A rollout doubles this, and many more pods at once would stall a small node.
        Disruptions.scale(set, "default", 3);

        assertThat(log.awaitEnded(jobs.size()).stream()
                        .mapToInt(Run::concurrent)
                        .max())
                .hasValue(4);
        log.assertRanOnce(jobs);
        set.awaitNoPods();
    }

    @Test
    void aRestartedRuntimeStartsNothingInTheSlotsOfJobsThatStillRun() {
        JobLog log = namespace.startJobLog();
        AppliedSet set = namespace
                .apply(log.attachTo(namespace.httpSet())
                        .withPodSpec("shareProcessNamespace: true")
                        .withSpec("{concurrency: 4, timeout: 30}"))
                .awaitReady();
        set.queue("default").send(Job.many("long", 4, Duration.ofSeconds(25)));
        log.awaitStarted(4);
        set.queue("default").send(Job.many("waiting", 4, Duration.ofMillis(100)));

        assertThat(Disruptions.killRuntime(set.pods().getFirst())).isTrue();

        List<Run> runs = log.awaitEnded(8);
        assertThat(runs.stream().mapToInt(Run::concurrent).max()).hasValue(4);
        assertThat(runs.subList(0, 4)).allMatch(Run::hasEnded, "ended");
    }
}
