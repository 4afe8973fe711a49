package dev.queueworkers.worker.sqs;

import java.util.function.BiConsumer;
import java.util.function.Function;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequest;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchResponse;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;

/**
 * The runtime's four calls, each sent to its queue's region and counted.
 *
 * @param clients by queue URL
 * @param count told the queue's URL and the action
 */
public record CountedSqs(Function<String, SqsClient> clients, BiConsumer<String, String> count) implements SqsClient {
    @Override
    public ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
        return counted(request.queueUrl(), "ReceiveMessage").receiveMessage(request);
    }

    @Override
    public SendMessageBatchResponse sendMessageBatch(SendMessageBatchRequest request) {
        return counted(request.queueUrl(), "SendMessageBatch").sendMessageBatch(request);
    }

    @Override
    public DeleteMessageBatchResponse deleteMessageBatch(DeleteMessageBatchRequest request) {
        return counted(request.queueUrl(), "DeleteMessageBatch").deleteMessageBatch(request);
    }

    @Override
    public ChangeMessageVisibilityBatchResponse changeMessageVisibilityBatch(
            ChangeMessageVisibilityBatchRequest request) {
        return counted(request.queueUrl(), "ChangeMessageVisibilityBatch").changeMessageVisibilityBatch(request);
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    /** The clients stay their maker's to close. */
    @Override
    public void close() {}

    private SqsClient counted(String url, String action) {
        count.accept(url, action);
        return clients.apply(url);
    }
}
