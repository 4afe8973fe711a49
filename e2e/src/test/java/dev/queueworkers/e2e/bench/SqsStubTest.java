package dev.queueworkers.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/** The SDK checks every digest. */
class SqsStubTest {
    private final SqsStub stub = new SqsStub(1);
    private final SqsClient sqs = SqsClient.builder()
            .endpointOverride(stub.endpoint())
            .region(Region.US_EAST_1)
            .credentialsProvider(() -> AwsBasicCredentials.create("test", "test"))
            .build();

    @AfterEach
    void stop() {
        sqs.close();
        stub.close();
    }

    @Test
    void deliversWhatWasSentAndCountsEachMessageOnce() {
        stub.fill("q", 1, List.of("old"));
        var value = MessageAttributeValue.builder()
                .dataType("String")
                .stringValue("é")
                .build();
        for (int i = 0; i < 2; i++) {
            sqs.sendMessage(
                    send -> send.queueUrl(stub.url("q")).messageBody("new").messageAttributes(Map.of("a", value)));
        }
        List<Message> messages = receive("q");
        delete("q", messages.getFirst());
        delete("q", messages.getFirst());

        assertThat(messages).extracting(Message::body).containsExactlyInAnyOrder("old", "new", "new");
        assertThat(stub.counts())
                .isEqualTo(new SqsStub.Counts(
                        Map.of("SendMessage", 2L, "ReceiveMessage", 1L, "DeleteMessage", 2L), 3, 1, 2, 1));
    }

    @Test
    void holdsBackAGroupUntilItsMessagesAreDeleted() {
        stub.fill("q.fifo", 11, List.of("{}"));
        List<Message> first = receive("q.fifo");
        assertThat(receive("q.fifo")).isEmpty();
        first.forEach(message -> delete("q.fifo", message));
        assertThat(receive("q.fifo")).hasSize(1);
    }

    private List<Message> receive(String queue) {
        return sqs.receiveMessage(receive -> receive.queueUrl(stub.url(queue)).maxNumberOfMessages(10))
                .messages();
    }

    private void delete(String queue, Message message) {
        sqs.deleteMessage(delete -> delete.queueUrl(stub.url(queue)).receiptHandle(message.receiptHandle()));
    }
}
