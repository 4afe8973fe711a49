package dev.queueworkers.dispatcher.direct;

import java.util.Map;
import java.util.Optional;

/** A signed GetQueueAttributes, which can be sent again and again for the five minutes that AWS accepts it. */
@FunctionalInterface
public interface SignedRead {
    /** The attributes, or nothing if anything went wrong: the SDK can then say what. */
    Optional<Map<String, String>> send();
}
