package dev.queueworkers.dispatcher;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResultEntry;

/** SendMessageBatch in SQS's JSON protocol, as far as a {@link Message} uses it. */
final class SendJson {
    /** The default pool is by thread, which is no pool for virtual threads. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.newBoundedPool(16))
            .build();

    private SendJson() {}

    static byte[] write(SendMessageBatchRequest request) throws IOException {
        var bytes = new ByteArrayBuilder(2048);
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            json.writeStartObject();
            json.writeStringField("QueueUrl", request.queueUrl());
            json.writeArrayFieldStart("Entries");
            for (SendMessageBatchRequestEntry entry : request.entries()) {
                write(json, entry);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        return bytes.toByteArray();
    }

    static SendMessageBatchResponse read(byte[] answer) throws IOException {
        List<SendMessageBatchResultEntry> successful = new ArrayList<>();
        List<BatchResultErrorEntry> failed = new ArrayList<>();
        try (JsonParser json = JSON.createParser(answer)) {
            json.nextToken();
            for (String list = json.nextFieldName(); list != null; list = json.nextFieldName()) {
                boolean isArray = json.nextToken() == JsonToken.START_ARRAY;
                if (isArray && list.equals("Successful")) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        successful.add(readSuccess(json));
                    }
                } else if (isArray && list.equals("Failed")) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        failed.add(readFailure(json));
                    }
                } else {
                    json.skipChildren();
                }
            }
        }
        return SendMessageBatchResponse.builder()
                .successful(successful)
                .failed(failed)
                .build();
    }

    private static void write(JsonGenerator json, SendMessageBatchRequestEntry entry) throws IOException {
        json.writeStartObject();
        json.writeStringField("Id", entry.id());
        json.writeStringField("MessageBody", entry.messageBody());
        if (entry.delaySeconds() != null) {
            json.writeNumberField("DelaySeconds", entry.delaySeconds());
        }
        if (entry.hasMessageAttributes()) {
            json.writeObjectFieldStart("MessageAttributes");
            for (var attribute : entry.messageAttributes().entrySet()) {
                write(json, attribute.getKey(), attribute.getValue());
            }
            json.writeEndObject();
        }
        writeIfGiven(json, "MessageDeduplicationId", entry.messageDeduplicationId());
        writeIfGiven(json, "MessageGroupId", entry.messageGroupId());
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, String name, MessageAttributeValue value) throws IOException {
        json.writeObjectFieldStart(name);
        writeIfGiven(json, "StringValue", value.stringValue());
        if (value.binaryValue() != null) {
            json.writeBinaryField("BinaryValue", value.binaryValue().asByteArrayUnsafe());
        }
        json.writeStringField("DataType", value.dataType());
        json.writeEndObject();
    }

    private static void writeIfGiven(JsonGenerator json, String name, @Nullable String value) throws IOException {
        if (value != null) {
            json.writeStringField(name, value);
        }
    }

    private static SendMessageBatchResultEntry readSuccess(JsonParser json) throws IOException {
        var entry = SendMessageBatchResultEntry.builder();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            switch (field) {
                case "Id" -> entry.id(json.getValueAsString());
                case "MessageId" -> entry.messageId(json.getValueAsString());
                default -> json.skipChildren();
            }
        }
        return entry.build();
    }

    private static BatchResultErrorEntry readFailure(JsonParser json) throws IOException {
        var entry = BatchResultErrorEntry.builder();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            switch (field) {
                case "Id" -> entry.id(json.getValueAsString());
                case "Code" -> entry.code(json.getValueAsString());
                case "Message" -> entry.message(json.getValueAsString());
                case "SenderFault" -> entry.senderFault(json.getValueAsBoolean());
                default -> json.skipChildren();
            }
        }
        return entry.build();
    }
}
