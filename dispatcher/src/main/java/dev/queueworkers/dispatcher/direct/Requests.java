package dev.queueworkers.dispatcher.direct;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** Requests in SQS's JSON protocol, less the fields that SQS has deprecated or never implemented. */
final class Requests {
    private interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private Requests() {}

    static byte[] json(SendMessageBatchRequest request) {
        return object(request.queueUrl(), json -> {
            json.writeArrayFieldStart("Entries");
            for (var entry : request.entries()) {
                entry(json, entry);
            }
            json.writeEndArray();
        });
    }

    static byte[] json(ReceiveMessageRequest request) {
        return object(request.queueUrl(), json -> {
            texts(json, "MessageSystemAttributeNames", request.messageSystemAttributeNamesAsStrings());
            texts(json, "MessageAttributeNames", request.messageAttributeNames());
            number(json, "MaxNumberOfMessages", request.maxNumberOfMessages());
            number(json, "VisibilityTimeout", request.visibilityTimeout());
            number(json, "WaitTimeSeconds", request.waitTimeSeconds());
            text(json, "ReceiveRequestAttemptId", request.receiveRequestAttemptId());
        });
    }

    static byte[] json(DeleteMessageBatchRequest request) {
        return object(request.queueUrl(), json -> {
            json.writeArrayFieldStart("Entries");
            for (var entry : request.entries()) {
                json.writeStartObject();
                text(json, "Id", entry.id());
                text(json, "ReceiptHandle", entry.receiptHandle());
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    static byte[] json(GetQueueAttributesRequest request) {
        return object(request.queueUrl(), json -> texts(json, "AttributeNames", request.attributeNamesAsStrings()));
    }

    private static byte[] object(String queueUrl, Fields fields) {
        var bytes = new ByteArrayBuilder(2048);
        try (JsonGenerator json = Answers.JSON.createGenerator(bytes)) {
            json.writeStartObject();
            text(json, "QueueUrl", queueUrl);
            fields.write(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void entry(JsonGenerator json, SendMessageBatchRequestEntry entry) throws IOException {
        json.writeStartObject();
        text(json, "Id", entry.id());
        text(json, "MessageBody", entry.messageBody());
        number(json, "DelaySeconds", entry.delaySeconds());
        if (entry.hasMessageAttributes()) {
            json.writeObjectFieldStart("MessageAttributes");
            for (var each : entry.messageAttributes().entrySet()) {
                var value = each.getValue();
                attribute(json, each.getKey(), value.dataType(), value.stringValue(), value.binaryValue());
            }
            json.writeEndObject();
        }
        if (entry.hasMessageSystemAttributes()) {
            json.writeObjectFieldStart("MessageSystemAttributes");
            for (var each : entry.messageSystemAttributesAsStrings().entrySet()) {
                var value = each.getValue();
                attribute(json, each.getKey(), value.dataType(), value.stringValue(), value.binaryValue());
            }
            json.writeEndObject();
        }
        text(json, "MessageDeduplicationId", entry.messageDeduplicationId());
        text(json, "MessageGroupId", entry.messageGroupId());
        json.writeEndObject();
    }

    private static void attribute(
            JsonGenerator json, String name, String type, @Nullable String text, @Nullable SdkBytes binary)
            throws IOException {
        json.writeObjectFieldStart(name);
        text(json, "StringValue", text);
        if (binary != null) {
            json.writeBinaryField("BinaryValue", binary.asByteArrayUnsafe());
        }
        text(json, "DataType", type);
        json.writeEndObject();
    }

    private static void text(JsonGenerator json, String name, @Nullable String value) throws IOException {
        if (value != null) {
            json.writeStringField(name, value);
        }
    }

    private static void number(JsonGenerator json, String name, @Nullable Integer value) throws IOException {
        if (value != null) {
            json.writeNumberField(name, value);
        }
    }

    private static void texts(JsonGenerator json, String name, List<String> values) throws IOException {
        if (!values.isEmpty()) {
            json.writeFieldName(name);
            json.writeArray(values.toArray(String[]::new), 0, values.size());
        }
    }
}
