package dev.queueworkers.e2e.laravel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queueworkers.e2e.harness.AppliedSet;
import dev.queueworkers.e2e.harness.Cluster;
import dev.queueworkers.e2e.harness.Queue;
import dev.queueworkers.e2e.harness.TestNamespace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** What SQS makes hard: long waits, many attempts, full messages, and failures that cannot be stored. */
@NeedsLaravel
class RetriesTest {
    private static final int MAX_MESSAGE_BYTES = 1_048_576;

    @RegisterExtension
    static final TestNamespace NAMESPACE = TestNamespace.of("retries");

    private static AppliedSet set;
    private static Shop shop;
    private static Queue queue;

    @BeforeAll
    static void start() {
        set = NAMESPACE.apply(Shop.set(NAMESPACE, 13)
                .withSpec("queues: [{name: default}, {name: later}]")
                .withApplication(
                        "env: [%s, {name: SQS_OVERFLOW_ENABLED, value: 'true'}]".formatted(Shop.UNCACHED_CONFIG)));
        shop = Shop.of(set);
        queue = set.queue("default");
    }

    @Test
    void aJobThatReleasesItselfFarPastTheRedriveLimitRunsInTheEnd() {
        queue.send(Bodies.dispatch("name: limited, steps: ['release-until:501'], tries: 0"));

        queue.awaitEmpty();
        assertThat(shop.state().attempts("limited"))
                .isEqualTo(IntStream.rangeClosed(1, 501).boxed().toList());
        assertThat(shop.state().failedWith("limited")).isEmpty();
        assertThat(set.deadLetters("default").size()).isZero();
    }

    @Test
    void aDelayOrBackoffOfTwoHoursWaitsInSqsAndSoDoesItsNextLeg() {
        Queue later = set.queue("later");

        queue.send(Bodies.dispatch("name: delayed, queue: later, delay: 7200"));
        queue.send(Bodies.dispatch("name: backed-off, queue: later, steps: [throw], backoff: 7200"));
        plant(later, "half-way", Instant.now().plusSeconds(3600));

        Cluster.eventually("all three are delayed")
                .untilAsserted(
                        () -> assertThat(List.of(later.delayed(), later.size())).containsOnly(3));
        State state = shop.state();
        assertThat(state.attempts("delayed")).isEmpty();
        assertThat(state.attempts("backed-off")).containsExactly(1);
        assertThat(state.attempts("half-way")).isEmpty();
        assertThat(shop.log()).anyMatch(line -> line.contains("job=backed-off") && line.contains("wait=7200s"));
    }

    @Test
    void theLastLegOfALongWaitEndsWhenTheJobIsDue() {
        Instant due = Instant.now().plusSeconds(5);

        plant(queue, "nearly-due", due);

        assertThat(shop.awaitAttempts("nearly-due", 2)
                        .runs("nearly-due")
                        .getFirst()
                        .time())
                .isGreaterThanOrEqualTo((double) due.getEpochSecond());
    }

    @Test
    void aFailureThatCannotBeStoredIsDeadLetteredWithItsGroupAndAttributes() {
        // Nine leave room for the attempt number, so each retry is a copy; ten do not.
        for (int count : List.of(9, 10)) {
            Map<String, MessageAttributeValue> attributes = IntStream.range(0, count)
                    .boxed()
                    .collect(Collectors.toMap(number -> "a" + number, number -> text("value " + number)));
            String body = Bodies.inbox("refuse", "unstorable", count + " attributes");

            queue.send(message ->
                    message.messageBody(body).messageAttributes(attributes).messageGroupId("tenant"));

            Message dead = set.deadLetters("default").take();
            assertThat(dead.body()).isEqualTo(body);
            assertThat(dead.messageAttributes()).containsAllEntriesOf(attributes);
            assertThat(dead.attributes()).containsEntry(MessageSystemAttributeName.MESSAGE_GROUP_ID, "tenant");
        }
        queue.awaitEmpty();
        assertThat(shop.state().attempts("unstorable")).containsExactly(1, 2, 3, 1, 2, 3);
        assertThat(shop.log()).anyMatch(line -> line.matches("cannot store a failed job: PDOException \\w+"));
    }

    @Test
    void aBodyOfTheGreatestSizeIsRetried() {
        int room = MAX_MESSAGE_BYTES - Bodies.inbox("refuse", "full", "").length();

        queue.send(Bodies.inbox("refuse", "full", "x".repeat(room)));

        queue.awaitEmpty();
        assertThat(shop.state().attempts("full")).containsExactly(1, 2, 3);
        assertThat(shop.state().failed()).map(State.FailedJob::uuid).contains("full");
    }

    @Test
    void aFailureThatIsAlreadyStoredIsNotDeadLettered() {
        for (int delivery = 0; delivery < 2; delivery++) {
            queue.send(Bodies.inbox("refuse", "twice", ""));
            queue.awaitEmpty();
        }

        assertThat(shop.state().attempts("twice")).containsExactly(1, 2, 3, 1, 2, 3);
        assertThat(shop.state().failedWith("twice")).hasSize(1);
        assertThat(set.deadLetters("default").size()).isZero();
    }

    @Test
    void aPayloadThatOverflowedIntoTheCacheRunsAndIsCleared() {
        String key = "laravel:sqs-payloads:overflowed";
        queue.send(Bodies.job(
                "Control@cache",
                Bodies.JSON.asJson(Map.of("key", key, "value", Bodies.inbox("accept", "overflowed", "")))));
        shop.await(state -> assertThat(state.cacheKeys()).contains(key));

        queue.send(Bodies.JSON.asJson(Map.of("@pointer", key)));

        shop.awaitAttempts("overflowed", 1);
        shop.await(state -> assertThat(state.cacheKeys()).doesNotContain(key));
    }

    @Test
    void onAPausedQueueJobsWaitAndSpendNoAttempt() {
        shop.artisan("queue:pause", "sqs:default");
        try {
            queue.send(Bodies.inbox("accept", "patient", ""));
            set.queue("later").send(Bodies.inbox("accept", "unpaused", ""));
            shop.awaitAttempts("unpaused", 1);
            Cluster.eventually("the job waits")
                    .during(Duration.ofSeconds(4))
                    .until(() -> shop.state().of("patient").isEmpty());
        } finally {
            shop.artisan("queue:resume", "sqs:default");
        }

        shop.awaitAttempts("patient", 1);
    }

    @Test
    void aJobRunsThoughAListenerThrowsAsItIsPopped() {
        queue.send(Bodies.inbox("accept", "spoiled", ""));

        State state = shop.awaitAttempts("spoiled", 1);
        assertThat(state.of("spoiled")).map(State.Entry::event).contains("JobPopped");
    }

    /** Sends a job as it looks part of the way through a long backoff. */
    private static void plant(Queue target, String name, Instant due) {
        target.send(message -> message.messageBody(Bodies.inbox("accept", name, ""))
                .messageAttributes(
                        Map.of("queueworkers.progress", text("attempt=2 crashes=0 due=" + due.getEpochSecond()))));
    }

    private static MessageAttributeValue text(String value) {
        return MessageAttributeValue.builder()
                .dataType("String")
                .stringValue(value)
                .build();
    }
}
