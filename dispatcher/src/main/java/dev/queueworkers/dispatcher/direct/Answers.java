package dev.queueworkers.dispatcher.direct;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResultEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResultEntry;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * Answers in SQS's JSON protocol. As in the SDK, a null is an absent field, an unknown field is skipped, and an empty
 * answer is an empty object. Anything else that does not fit is an {@link IOException}.
 *
 * <p>The MD5 of a sent body is not compared: SQS has checked the signature, which covers the body's SHA-256.
 */
final class Answers {
    static final JsonFactory JSON = JsonFactory.builder()
            // The default pool is by thread, which is no pool for virtual threads.
            .recyclerPool(JsonRecyclerPools.newBoundedPool(16))
            // Senders choose the names of attributes.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            // Closing would wait for the rest of an answer that has gone silent.
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private interface Field {
        /** Reads the value that the parser is at, or leaves it to be skipped. */
        void read(JsonParser json, String name) throws IOException;
    }

    private interface Value<T> {
        T read(JsonParser json) throws IOException;
    }

    private Answers() {}

    static SendMessageBatchResponse sent(InputStream answer) throws IOException {
        var response = SendMessageBatchResponse.builder();
        document(answer, (json, name) -> {
            switch (name) {
                case "Successful" -> response.successful(list(json, Answers::sentEntry));
                case "Failed" -> response.failed(list(json, Answers::failedEntry));
                default -> {}
            }
        });
        return response.build();
    }

    static DeleteMessageBatchResponse deleted(InputStream answer) throws IOException {
        var response = DeleteMessageBatchResponse.builder();
        document(answer, (json, name) -> {
            switch (name) {
                case "Successful" -> response.successful(list(json, Answers::deletedEntry));
                case "Failed" -> response.failed(list(json, Answers::failedEntry));
                default -> {}
            }
        });
        return response.build();
    }

    static ReceiveMessageResponse received(InputStream answer) throws IOException {
        var response = ReceiveMessageResponse.builder();
        document(answer, (json, name) -> {
            if (name.equals("Messages")) {
                response.messages(list(json, Answers::message));
            }
        });
        return response.build();
    }

    static Map<String, String> attributes(InputStream answer) throws IOException {
        Map<String, String> attributes = new HashMap<>();
        document(answer, (json, name) -> {
            if (name.equals("Attributes")) {
                fields(json, (value, key) -> attributes.put(key, text(value)));
            }
        });
        return attributes;
    }

    private static SendMessageBatchResultEntry sentEntry(JsonParser object) throws IOException {
        var entry = SendMessageBatchResultEntry.builder();
        fields(object, (json, name) -> {
            switch (name) {
                case "Id" -> entry.id(text(json));
                case "MessageId" -> entry.messageId(text(json));
                default -> {}
            }
        });
        return entry.build();
    }

    private static DeleteMessageBatchResultEntry deletedEntry(JsonParser object) throws IOException {
        var entry = DeleteMessageBatchResultEntry.builder();
        fields(object, (json, name) -> {
            if (name.equals("Id")) {
                entry.id(text(json));
            }
        });
        return entry.build();
    }

    private static BatchResultErrorEntry failedEntry(JsonParser object) throws IOException {
        var entry = BatchResultErrorEntry.builder();
        fields(object, (json, name) -> {
            switch (name) {
                case "Id" -> entry.id(text(json));
                case "Code" -> entry.code(text(json));
                case "Message" -> entry.message(text(json));
                case "SenderFault" -> entry.senderFault(Boolean.valueOf(text(json)));
                default -> {}
            }
        });
        return entry.build();
    }

    private static Message message(JsonParser object) throws IOException {
        var builder = Message.builder();
        fields(object, (json, name) -> {
            switch (name) {
                case "MessageId" -> builder.messageId(text(json));
                case "ReceiptHandle" -> builder.receiptHandle(text(json));
                case "Body" -> builder.body(text(json));
                case "MD5OfBody" -> builder.md5OfBody(text(json));
                case "Attributes" -> builder.attributesWithStrings(map(json, Answers::text));
                case "MessageAttributes" -> builder.messageAttributes(map(json, Answers::attribute));
                default -> {}
            }
        });
        Message message = builder.build();
        require(
                message.messageId() != null && message.receiptHandle() != null && message.body() != null,
                "a message lacks its id, receipt or body");
        String digest =
                HexFormat.of().formatHex(Md5Utils.computeMD5Hash(message.body().getBytes(UTF_8)));
        require(digest.equals(message.md5OfBody()), "a message's body does not match its MD5");
        return message;
    }

    private static MessageAttributeValue attribute(JsonParser object) throws IOException {
        var builder = MessageAttributeValue.builder();
        fields(object, (json, name) -> {
            switch (name) {
                case "DataType" -> builder.dataType(text(json));
                case "StringValue" -> builder.stringValue(text(json));
                case "BinaryValue" -> builder.binaryValue(SdkBytes.fromByteArrayUnsafe(json.getBinaryValue()));
                default -> {}
            }
        });
        MessageAttributeValue value = builder.build();
        require(
                value.dataType() != null && (value.stringValue() != null || value.binaryValue() != null),
                "an attribute lacks its type or value");
        return value;
    }

    private static void document(InputStream answer, Field field) throws IOException {
        try (JsonParser json = JSON.createParser(answer)) {
            if (json.nextToken() != null) {
                fields(json, field);
            }
        } catch (JsonProcessingException | IllegalArgumentException e) {
            // Without the cause, which may quote a message's body.
            throw new IOException("it is not well-formed JSON");
        }
    }

    private static void fields(JsonParser json, Field field) throws IOException {
        require(json.isExpectedStartObjectToken(), "it has something else where an object belongs");
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                field.read(json, name);
                json.skipChildren();
            }
        }
    }

    private static <T> Map<String, T> map(JsonParser object, Value<T> value) throws IOException {
        Map<String, T> map = new HashMap<>();
        fields(object, (json, name) -> map.put(name, value.read(json)));
        return map;
    }

    private static <T> List<T> list(JsonParser json, Value<T> item) throws IOException {
        require(json.isExpectedStartArrayToken(), "it has something else where a list belongs");
        List<T> list = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            list.add(item.read(json));
        }
        return list;
    }

    private static String text(JsonParser json) throws IOException {
        require(json.currentToken().isScalarValue(), "it has something else where a text belongs");
        return json.getText();
    }

    private static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }
}
