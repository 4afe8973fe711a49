package dev.queueworkers.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queueworkers.api.Labels;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** An SQS queue, seen directly and not through the operator. */
public record Queue(String url) {
    private static final int BATCH = 10;
    private static final int SENDERS = 8;
    private static final SqsClient SQS = SqsClient.builder()
            .endpointOverride(Settings.sqs())
            .region(Region.US_EAST_1)
            .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
            .build();

    public static Queue named(String sqsName) {
        return new Queue(SQS.getQueueUrl(request -> request.queueName(sqsName)).queueUrl());
    }

    static Queue create(String sqsName, Map<QueueAttributeName, String> attributes, String owner) {
        return new Queue(SQS.createQueue(request ->
                        request.queueName(sqsName).attributes(attributes).tags(Map.of(Labels.OWNER_TAG, owner)))
                .queueUrl());
    }

    /** Deletes the queues of every set whose namespace starts with the prefix. */
    static void deleteOwnedBy(String namespacePrefix) {
        for (String url : SQS.listQueuesPaginator().queueUrls()) {
            try {
                if (new Queue(url).owner().contains("/" + namespacePrefix)) {
                    SQS.deleteQueue(request -> request.queueUrl(url));
                }
            } catch (QueueDoesNotExistException _) {
                // Another test has just deleted its own.
            }
        }
    }

    public void send(List<Job> jobs) {
        send(jobs, Manifest.YAML::asJson);
    }

    public void send(List<Job> jobs, Function<Job, String> body) {
        jobs.stream()
                .map(job -> SendMessageBatchRequestEntry.builder()
                        .id(job.id())
                        .messageBody(body.apply(job))
                        .build())
                .gather(Gatherers.windowFixed(BATCH))
                .gather(Gatherers.mapConcurrent(
                        SENDERS,
                        batch -> SQS.sendMessageBatch(
                                request -> request.queueUrl(url).entries(batch))))
                .forEach(response -> assertThat(response.failed()).isEmpty());
    }

    public void send(String body) {
        send(request -> request.messageBody(body));
    }

    public void send(Consumer<SendMessageRequest.Builder> message) {
        SQS.sendMessage(message.andThen(request -> request.queueUrl(url)));
    }

    /** Waits for a message, which must be the only one, and deletes it. */
    public Message take() {
        List<Message> messages =
                Cluster.eventually("a message in " + url).until(this::receive, found -> !found.isEmpty());
        assertThat(messages).hasSize(1);
        SQS.deleteMessage(request ->
                request.queueUrl(url).receiptHandle(messages.getFirst().receiptHandle()));
        return messages.getFirst();
    }

    public void awaitEmpty() {
        Cluster.eventually(url + " is empty")
                .untilAsserted(() -> assertThat(size()).isZero());
    }

    public List<Message> receive() {
        return SQS.receiveMessage(request -> request.queueUrl(url)
                        .maxNumberOfMessages(BATCH)
                        .waitTimeSeconds(1)
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL)
                        .messageAttributeNames("All"))
                .messages();
    }

    public String attribute(QueueAttributeName name) {
        return attributes().get(name);
    }

    /** The owner tag, or nothing. */
    public String owner() {
        return SQS.listQueueTags(request -> request.queueUrl(url)).tags().getOrDefault(Labels.OWNER_TAG, "");
    }

    public void setOwner(String owner) {
        SQS.tagQueue(request -> request.queueUrl(url).tags(Map.of(Labels.OWNER_TAG, owner)));
    }

    public void delete() {
        SQS.deleteQueue(request -> request.queueUrl(url));
    }

    public boolean exists() {
        return SQS.listQueuesPaginator().queueUrls().stream().anyMatch(url::equals);
    }

    public int waiting() {
        return Integer.parseInt(attribute(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES));
    }

    public int delayed() {
        return Integer.parseInt(attribute(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_DELAYED));
    }

    /** Messages waiting, in flight or delayed. */
    public int size() {
        return Stream.of(
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE,
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_DELAYED)
                .map(attributes()::get)
                .mapToInt(Integer::parseInt)
                .sum();
    }

    private Map<QueueAttributeName, String> attributes() {
        return SQS.getQueueAttributes(request -> request.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                .attributes();
    }
}
