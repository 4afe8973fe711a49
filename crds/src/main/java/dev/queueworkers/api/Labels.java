package dev.queueworkers.api;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys that mark what belongs to a set. */
public final class Labels {
    /** On a set's Deployments, pods and ConfigMaps: the set's name. */
    public static final String SET = "queueworkers.dev/set";

    /** On a pool's Deployment and pods: the pool's name. */
    public static final String POOL = "queueworkers.dev/pool";

    /** An annotation on a set that pauses it: {@code *}, or queue names separated by commas. */
    public static final String PAUSED = "queueworkers.dev/paused";

    /** On an SQS queue: {@code <cluster id>/<namespace>/<name>} of the set that manages it. */
    public static final String OWNER_TAG = "queueworkers.dev/owner";

    private Labels() {}

    /** The words of the {@link #PAUSED} annotation. */
    public static Set<String> pausedQueues(Map<String, String> annotations) {
        return Stream.of(annotations.getOrDefault(PAUSED, "").split("[,\\s]+", -1))
                .filter(word -> !word.isEmpty())
                .collect(Collectors.toSet());
    }
}
