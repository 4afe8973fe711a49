package dev.queueworkers.dispatcher;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a queue's URL says. The host is read for its region and never dialled.
 *
 * @param region null if the host is not one of AWS's that name a region
 */
public record QueueUrl(@Nullable String region, String account, String name) {
    /** Printable ASCII but for a slash, and no longer than a host's name and port can be. */
    private static final String PART = "([!-.0-~]{1,260})";

    private static final Pattern URL = Pattern.compile("https?://" + PART + "/" + PART + "/" + PART);

    /** Covers sqs.REGION, sqs-fips.REGION, VPC endpoints and the older REGION.queue. */
    private static final Pattern REGION = Pattern.compile(
            "(?:^|\\.)([a-z]{2,4}(?:-[a-z]+){1,3}-\\d{1,2})\\.(?:queue\\.|vpce\\.)?(?:amazonaws\\.|api\\.a)");

    /** The older host of us-east-1 names no region. */
    private static final String OLDEST_HOST = "queue.amazonaws.com";

    /** Throws {@link IllegalArgumentException} unless the text is {@code scheme://host/account/name}. */
    public static QueueUrl parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException("not the URL of an SQS queue: " + MessageRules.shown(url));
        }
        return new QueueUrl(region(parts.group(1).toLowerCase(Locale.ROOT)), parts.group(2), parts.group(3));
    }

    private static @Nullable String region(String host) {
        if (host.equals(OLDEST_HOST)) {
            return "us-east-1";
        }
        Matcher region = REGION.matcher(host);
        return region.find() ? region.group(1) : null;
    }
}
