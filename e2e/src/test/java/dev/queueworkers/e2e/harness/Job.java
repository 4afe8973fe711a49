package dev.queueworkers.e2e.harness;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** A job for the example application. */
public record Job(String id, long millis, boolean fail) {
    /** Jobs that succeed, with the ids {@code <group>-0} and up. */
    public static List<Job> many(String group, int count, Duration each) {
        return IntStream.range(0, count)
                .mapToObj(n -> new Job(group + "-" + n, each.toMillis(), false))
                .toList();
    }

    /** The payload that Laravel would make of it, for the application in e2e/laravel. */
    public String forLaravel() {
        String type = "App\\Jobs\\Timed";
        String command = "O:%d:\"%s\":2:{s:2:\"id\";s:%d:\"%s\";s:6:\"millis\";i:%d;}"
                .formatted(type.length(), type, id.length(), id, millis);
        return Manifest.YAML.asJson(Map.of(
                "uuid",
                UUID.randomUUID(),
                "displayName",
                type,
                "job",
                "Illuminate\\Queue\\CallQueuedHandler@call",
                "data",
                Map.of("commandName", type, "command", command)));
    }

    public static Job failing(String id) {
        return new Job(id, 0, true);
    }
}
