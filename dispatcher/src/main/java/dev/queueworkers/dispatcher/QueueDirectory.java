package dev.queueworkers.dispatcher;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds a set's queues by their friendly names.
 *
 * @param prefix a queue's URL up to the account id
 * @param suffix what the set adds to each name
 * @param defaultQueue for messages that name none
 * @param urls by friendly name, of the queues that the prefix and suffix do not give
 * @param counted the friendly names of the queues whose workers honour a delay of more than 15 minutes
 */
public record QueueDirectory(
        String prefix, String suffix, String defaultQueue, Map<String, String> urls, Set<String> counted) {
    /** Lists the counted queues, with commas between. */
    public static final String COUNTED_VARIABLE = "SQS_COUNTED_QUEUES";

    /** Lists {@code name=url} pairs, with commas between. */
    public static final String URLS_VARIABLE = "SQS_QUEUE_URLS";

    private static final Pattern NAME = Pattern.compile("(?=.{1,80}$)[\\w-]+(\\.fifo)?");

    /** Copies the collections. */
    public QueueDirectory {
        prefix = prefix.replaceAll("/+$", "");
        urls = Map.copyOf(urls);
        counted = Set.copyOf(counted);
    }

    /** Reads the variables of a set's {@code <name>-queues} ConfigMap. */
    public static QueueDirectory of(Map<String, String> variables) {
        String prefix = variables.getOrDefault("SQS_PREFIX", "").strip();
        if (prefix.isEmpty()) {
            throw new IllegalArgumentException("SQS_PREFIX is not set: load the set's <name>-queues ConfigMap");
        }
        Map<String, String> urls = new HashMap<>();
        for (String pair : list(variables, URLS_VARIABLE)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException(URLS_VARIABLE + " must list name=url pairs, not " + pair);
            }
            urls.put(parts[0], parts[1]);
        }
        return new QueueDirectory(
                prefix,
                variables.getOrDefault("SQS_SUFFIX", "").strip(),
                variables.getOrDefault("SQS_QUEUE", "default").strip(),
                urls,
                list(variables, COUNTED_VARIABLE));
    }

    /**
     * The URL of a queue.
     *
     * @param queue a friendly name or a URL; null or empty for the default queue
     * @throws IllegalArgumentException if no queue can have that name
     */
    public String url(@Nullable String queue) {
        String given = queue == null || queue.isEmpty() ? defaultQueue : queue;
        String url = urls.getOrDefault(given, given);
        boolean isUrl = url.contains("://");
        String name = isUrl ? QueueUrl.parse(url).name() : QueueNames.sqsName(given, suffix);
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a queue's name is 1 to 80 letters, digits, - and _, not " + MessageRules.shown(name));
        }
        return isUrl ? url : prefix + "/" + name;
    }

    boolean isCounted(String url) {
        return counted.stream().map(this::url).anyMatch(url::equals);
    }

    private static Set<String> list(Map<String, String> variables, String name) {
        return Arrays.stream(variables.getOrDefault(name, "").split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toSet());
    }
}
