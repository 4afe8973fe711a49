package dev.queueworkers.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.dsl.LogWatch;
import io.fabric8.kubernetes.client.dsl.Loggable;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One container's log. Proxies and kubelets cut a quiet stream, so each reading goes on where the last one ended. */
final class ContainerLog {
    private final PodResource pod;
    private final String container;
    private final @Nullable Integer tail;
    private @Nullable Instant latest;

    /** @param tail how many of the lines so far to begin with; null for all */
    ContainerLog(PodResource pod, String container, @Nullable Integer tail) {
        this.pod = pod;
        this.container = container;
        this.tail = tail;
    }

    void read(Consumer<String> print) {
        give(request().getLog().lines(), print);
    }

    /** Returns when the stream ends. */
    void follow(Consumer<String> print) {
        try (LogWatch watch = request().watchLog()) {
            give(new BufferedReader(new InputStreamReader(watch.getOutput(), UTF_8)).lines(), print);
        }
    }

    private Loggable request() {
        var log = pod.inContainer(container).usingTimestamps();
        Loggable from = latest != null
                ? log.sinceTime(latest.truncatedTo(ChronoUnit.SECONDS).toString())
                : tail != null ? log.tailingLines(tail) : log;
        // The client would first wait for the pod to be ready, and the pods whose logs matter most never are.
        return from.withReadyWaitTimeout(0);
    }

    private void give(Stream<String> lines, Consumer<String> print) {
        Instant printedUntil = requireNonNullElse(latest, Instant.MIN);
        lines.forEach(line -> {
            String[] parts = line.split(" ", 2);
            try {
                Instant time = Instant.parse(parts[0]);
                if (time.isAfter(printedUntil)) {
                    latest = time;
                    print.accept(parts.length > 1 ? parts[1] : "");
                }
            } catch (DateTimeParseException _) {
                // The kubelet's own remarks have no time, nor has what follows a carriage return.
                print.accept(line);
            }
        });
    }
}
