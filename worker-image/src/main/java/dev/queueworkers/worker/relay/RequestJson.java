package dev.queueworkers.worker.relay;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.queueworkers.worker.job.Text;
import java.io.CharConversionException;
import java.io.IOException;

/** Reads a request, within limits: a few megabytes of tiny values would else fill the heap, and end the pod's jobs. */
final class RequestJson {
    /** The PHP connection sends at most 100 messages a request, each of under 100 tokens. */
    private static final StreamReadConstraints LIMITS = StreamReadConstraints.builder()
            .maxTokenCount(50_000)
            .maxNestingDepth(16)
            .build();

    private static final JsonMapper MAPPER = JsonMapper.builder(
                    JsonFactory.builder().streamReadConstraints(LIMITS).build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private RequestJson() {}

    /** Throws {@link IllegalArgumentException}, naming the cause, if the bytes are not a {@code type} in UTF-8. */
    static <T> T read(byte[] request, Class<T> type) throws IOException {
        T value;
        try {
            value = MAPPER.readValue(request, type);
        } catch (JsonProcessingException e) {
            throw malformed(e.getOriginalMessage());
        } catch (CharConversionException e) {
            throw malformed("it is not UTF-8");
        }
        if (value == null) {
            throw malformed("it is null");
        }
        return value;
    }

    private static IllegalArgumentException malformed(String why) {
        return new IllegalArgumentException("the request is malformed: " + Text.printable(why, 300));
    }
}
