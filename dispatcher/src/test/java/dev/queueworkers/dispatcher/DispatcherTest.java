package dev.queueworkers.dispatcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.queueworkers.dispatcher.FakeSqs.Fault;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;

@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DispatcherTest {
    private static final String PREFIX = "https://sqs.test/1";

    private final FakeSqs sqs = new FakeSqs();
    private final Dispatcher.Builder builder =
            Dispatcher.builder(PREFIX, "-prod").sqs(sqs).linger(Duration.ofHours(1));

    @Test
    void findsQueuesByTheConfigMapsVariables() {
        var queues = QueueDirectory.of(Map.of(
                "SQS_PREFIX",
                PREFIX + "/\r\n",
                "SQS_SUFFIX",
                "-prod",
                "SQS_QUEUE",
                "main",
                "SQS_QUEUE_URLS",
                "inbox=https://other.test/2/in"));
        try (Dispatcher dispatcher = Dispatcher.builder(queues).sqs(sqs).build()) {
            Message message = Message.of("x");
            dispatcher.sendNow(List.of(
                    message,
                    message.onQueue("mail-prod"),
                    message.onQueue("inbox"),
                    message.onQueue("https://else.test/3/q"),
                    fifo("a", "x")));
        }
        assertThat(sqs.calls)
                .extracting(SendMessageBatchRequest::queueUrl)
                .containsExactlyInAnyOrder(
                        PREFIX + "/main-prod",
                        PREFIX + "/mail-prod",
                        "https://other.test/2/in",
                        "https://else.test/3/q",
                        PREFIX + "/orders-prod.fifo");
        assertThatThrownBy(() -> QueueDirectory.of(Map.of())).hasMessageContaining("SQS_PREFIX is not set");
    }

    @Test
    void writesThePayloadThatLaravelRuns() throws Exception {
        var payload = new JsonMapper()
                .readTree(Message.laravelJob("App\\Jobs\\A@raw", Map.of("q", "\"é"))
                        .body());
        assertThat(payload.path("job").asText()).isEqualTo("App\\Jobs\\A@raw");
        assertThat(payload.at("/data/q").asText()).isEqualTo("\"é");
        assertThat(payload.path("uuid").asText()).hasSize(36);
    }

    @Test
    void givesEachSendItsOwnResultAndHooksEachOnce() {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        sqs.faults = body -> switch (body) {
            case "once!" -> seen.add(body) ? Fault.SQS_FAILS : Fault.NONE;
            case "bad!" -> Fault.SENDER_FAILS;
            default -> Fault.NONE;
        };
        Dispatcher dispatcher = builder.beforeRelease(message -> message.withBody(message.body() + "!"))
                .beforeRelease(message -> message.withGroupId(message.body().substring(2)))
                .build();
        var results = dispatcher.sendNow(
                Stream.of("ok", "once", "bad", "").map(Message::of).toList());
        assertThat(results.get(0).join()).isEqualTo("id of ok!");
        assertThat(results.get(1).join()).isEqualTo("id of once!");
        assertThatThrownBy(results.get(2)::join).hasMessageContaining("SENDER_FAILS");
        assertThatThrownBy(results.get(3)::join).hasCauseInstanceOf(IndexOutOfBoundsException.class);
        assertThat(sqs.stored).extracting(entry -> entry.messageGroupId()).containsExactly("!", "ce!");
        assertThat(sqs.calls).hasSize(2);
    }

    @Test
    void discardsWhatWaitsAndRefusesSendsOnceClosed() {
        Dispatcher dispatcher = builder.batchSize(2).build();
        var dropped = dispatcher.send(Message.of("dropped"));
        assertThat(dispatcher.discard()).isOne();
        var kept = dispatcher.send(Message.of("kept"));
        dispatcher.close();
        assertThat(dropped).isCancelled();
        assertThat(kept).isCompletedWithValue("id of kept");
        assertThat(sqs.bodies()).containsExactly("kept");
        assertThatThrownBy(() -> dispatcher.send(Message.of("late").onQueue("new")))
                .hasMessageContaining("closed");
    }

    @Test
    void aSendWaitsWhileTooMuchIsUnfinished() throws Exception {
        CompletableFuture<Fault> gate = new CompletableFuture<>();
        sqs.faults = body -> gate.join();
        try (Dispatcher dispatcher = builder.maxPending(1, 1 << 20).build()) {
            dispatcher.sendNow(List.of(Message.of("a")));
            Future<?> second = CompletableFuture.runAsync(() -> dispatcher.sendNow(List.of(Message.of("b"))));
            assertThatThrownBy(() -> second.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            gate.complete(Fault.NONE);
            second.get();
        }
        assertThat(sqs.bodies()).containsExactly("a", "b");
    }

    @Test
    void lostAnswersAndFailedEntriesNeitherRepeatNorReorderAFifoGroup() {
        Random random = new Random(1);
        Set<String> seen = new HashSet<>();
        sqs.faults = body -> !seen.add(body) || random.nextInt(6) > 0
                ? Fault.NONE
                : random.nextBoolean() ? Fault.ANSWER_LOST : Fault.SQS_FAILS;
        List<String> bodies =
                IntStream.range(100, 200).mapToObj(i -> i % 10 + ":" + i).toList();
        var results = builder.build()
                .sendNow(bodies.stream()
                        .map(body -> fifo(body.substring(0, 1), body))
                        .toList());
        results.forEach(CompletableFuture::join);
        assertThat(sqs.calls.stream().mapToInt(call -> call.entries().size()).sum())
                .isGreaterThan(bodies.size());
        assertThat(sqs.bodies()).containsExactlyInAnyOrderElementsOf(bodies);
        assertThat(sqs.bodies().stream()
                        .collect(Collectors.groupingBy(body -> body.charAt(0)))
                        .values())
                .allSatisfy(group -> assertThat(group).isSorted());
        Duration eachTry = sqs.calls
                .get(0)
                .overrideConfiguration()
                .orElseThrow()
                .apiCallTimeout()
                .orElseThrow();
        assertThat(eachTry.multipliedBy(BatchSettings.DEFAULTS.tries())).isLessThan(Duration.ofMinutes(5));
    }

    @Test
    void nothingOvertakesAFifoMessageThatFailed() {
        sqs.faults = body -> body.equals("a1") ? Fault.SENDER_FAILS : Fault.NONE;
        try (Dispatcher dispatcher = builder.build()) {
            var results = dispatcher.sendNow(List.of(fifo("a", "a1"), fifo("a", "a2"), fifo("b", "b1")));
            assertThatThrownBy(results.get(1)::join).hasMessageContaining("an earlier message of its group failed");
            dispatcher.sendNow(List.of(fifo("a", "a1 again"), fifo("a", "a2 again")));
        }
        assertThat(sqs.bodies()).containsExactlyInAnyOrder("b1", "a1 again", "a2 again");
    }

    @Test
    void checkRefusesAMessageThatIsTooLong() {
        Dispatcher dispatcher = builder.build();
        Message longest = Message.of("x".repeat(Batcher.MAX_BYTES));
        dispatcher.check(longest);
        assertThatThrownBy(() -> dispatcher.check(longest.withAttribute("a", "b")))
                .hasMessageContaining("more than the limit");
    }

    private static Message fifo(String group, String body) {
        return Message.of(body).onQueue("orders.fifo").withGroupId(group);
    }
}
