package dev.queueworkers.sandbox;

import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A class's tests run at once on one sandbox, each with a set named {@code app} in a namespace of its own. */
@Execution(ExecutionMode.CONCURRENT)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OneSandbox {
    Sandbox sandbox;

    @BeforeAll
    void start() {
        sandbox = new Sandbox();
    }

    @AfterAll
    void stop() {
        sandbox.close();
    }

    static List<String> reasons(SandboxSet set) {
        return set.status().stream()
                .flatMap(status -> status.conditions().stream())
                .map(Condition::getReason)
                .toList();
    }

    SandboxSet apply(String namespace, int concurrency, String spec, String worker) {
        return sandbox.apply("""
                apiVersion: queueworkers.dev/v1alpha1
                kind: QueueWorkerSet
                metadata: {name: app, namespace: %s}
                spec:
                  concurrency: %d
                  %s
                  worker: {mode: HTTP, template: {spec: {containers: [{name: app, image: "app:1"}]}}, %s}
                """.formatted(namespace, concurrency, spec, worker));
    }

    SandboxSet ready(String namespace, int concurrency, String spec, String worker) {
        SandboxSet set = apply(namespace, concurrency, spec, worker);
        eventually().until(set::isReady);
        return set;
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(250))
                .atMost(Duration.ofSeconds(60));
    }
}
