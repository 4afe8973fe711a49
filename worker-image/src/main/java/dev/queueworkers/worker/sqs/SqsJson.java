package dev.queueworkers.worker.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResultEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.utils.Md5Utils;

/** A receive and a delete in SQS's JSON protocol, with the fields that {@link Queues} uses. */
final class SqsJson {
    private static final JsonMapper JSON = new JsonMapper();

    private SqsJson() {}

    static byte[] write(ReceiveMessageRequest request) {
        ObjectNode json = JSON.createObjectNode()
                .put("QueueUrl", request.queueUrl())
                .put("MaxNumberOfMessages", request.maxNumberOfMessages())
                .put("VisibilityTimeout", request.visibilityTimeout())
                .put("WaitTimeSeconds", request.waitTimeSeconds());
        request.messageSystemAttributeNamesAsStrings().forEach(json.putArray("MessageSystemAttributeNames")::add);
        request.messageAttributeNames().forEach(json.putArray("MessageAttributeNames")::add);
        if (request.receiveRequestAttemptId() != null) {
            json.put("ReceiveRequestAttemptId", request.receiveRequestAttemptId());
        }
        return json.toString().getBytes(UTF_8);
    }

    static byte[] write(DeleteMessageBatchRequest request) {
        ObjectNode json = JSON.createObjectNode().put("QueueUrl", request.queueUrl());
        ArrayNode entries = json.putArray("Entries");
        request.entries()
                .forEach(
                        entry -> entries.addObject().put("Id", entry.id()).put("ReceiptHandle", entry.receiptHandle()));
        return json.toString().getBytes(UTF_8);
    }

    static ReceiveMessageResponse readMessages(InputStream answer) throws IOException {
        List<Message> messages = new ArrayList<>();
        for (JsonNode message : JSON.readTree(answer).path("Messages")) {
            messages.add(message(message));
        }
        return ReceiveMessageResponse.builder().messages(messages).build();
    }

    static DeleteMessageBatchResponse readDeletes(InputStream answer) throws IOException {
        JsonNode json = JSON.readTree(answer);
        List<DeleteMessageBatchResultEntry> successful = new ArrayList<>();
        for (JsonNode entry : json.path("Successful")) {
            successful.add(DeleteMessageBatchResultEntry.builder()
                    .id(entry.path("Id").textValue())
                    .build());
        }
        List<BatchResultErrorEntry> failed = new ArrayList<>();
        for (JsonNode entry : json.path("Failed")) {
            failed.add(BatchResultErrorEntry.builder()
                    .id(entry.path("Id").textValue())
                    .code(entry.path("Code").textValue())
                    .message(entry.path("Message").textValue())
                    .senderFault(entry.path("SenderFault").asBoolean())
                    .build());
        }
        return DeleteMessageBatchResponse.builder()
                .successful(successful)
                .failed(failed)
                .build();
    }

    private static Message message(JsonNode json) throws IOException {
        String body = json.path("Body").asText();
        String digest = HexFormat.of().formatHex(Md5Utils.computeMD5Hash(body.getBytes(UTF_8)));
        if (!digest.equals(json.path("MD5OfBody").textValue())) {
            throw new IOException("a message's body does not match its MD5");
        }
        Map<String, String> system = new HashMap<>();
        json.path("Attributes").forEachEntry((name, value) -> system.put(name, value.textValue()));
        Map<String, MessageAttributeValue> attributes = new HashMap<>();
        for (var attribute : json.path("MessageAttributes").properties()) {
            attributes.put(attribute.getKey(), attribute(attribute.getValue()));
        }
        return Message.builder()
                .messageId(json.path("MessageId").textValue())
                .receiptHandle(json.path("ReceiptHandle").textValue())
                .body(body)
                .attributesWithStrings(system)
                .messageAttributes(attributes)
                .build();
    }

    private static MessageAttributeValue attribute(JsonNode json) throws IOException {
        byte[] binary = json.path("BinaryValue").binaryValue();
        return MessageAttributeValue.builder()
                .dataType(json.path("DataType").textValue())
                .stringValue(json.path("StringValue").textValue())
                .binaryValue(binary == null ? null : SdkBytes.fromByteArrayUnsafe(binary))
                .build();
    }
}
