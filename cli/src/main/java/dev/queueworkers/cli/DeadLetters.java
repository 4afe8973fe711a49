package dev.queueworkers.cli;

import static java.util.Objects.requireNonNull;

import dev.queueworkers.api.QueueStatus;
import dev.queueworkers.dispatcher.ErrorAttribute;
import dev.queueworkers.dispatcher.ProgressAttribute;
import dev.queueworkers.dispatcher.QueueNames;
import dev.queueworkers.dispatcher.SqsBatchCalls;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** A queue's dead letters. SQS has no peek: a look receives each one, and then shows it again. */
final class DeadLetters {
    private static final int HIDDEN_SECONDS = 120;
    private static final int BATCH = 10;

    private final SqsClient sqs;
    private final String queue;
    private final String url;
    private final String deadLetterUrl;

    /** @param error null if SQS moved it there, or the message had no room for one */
    record Letter(
            String queue,
            String id,
            String failedAt,
            @Nullable String error,
            String body) {}

    enum Action {
        KEEP,
        RETRY,
        DELETE
    }

    private DeadLetters(NamedSet set, QueueStatus queue) {
        this.queue = queue.name();
        this.url = NamedSet.url(queue);
        this.deadLetterUrl = requireNonNull(queue.deadLetterUrl());
        this.sqs = set.sqs().forUrl(url);
    }

    /** @param name null for every queue that has a dead-letter queue */
    private static List<DeadLetters> of(NamedSet set, @Nullable String name) {
        if (name != null && set.queue(name).deadLetterUrl() == null) {
            throw new Failure("the queue " + name + " has no dead-letter queue");
        }
        return set.status().queues().stream()
                .filter(queue -> queue.deadLetterUrl() != null
                        && (name == null || queue.name().equals(name)))
                .map(queue -> new DeadLetters(set, queue))
                .toList();
    }

    static List<Letter> list(NamedSet set, @Nullable String queue, int limit) {
        List<Letter> letters = new ArrayList<>();
        of(set, queue).forEach(dead -> dead.visit(() -> letters.size() < limit, _ -> Action.KEEP, letters::add));
        return letters;
    }

    /** Acts on the letters with these ids, and then fails if it did not find them all. */
    static void actOn(
            NamedSet set, @Nullable String queue, Collection<String> ids, Action action, Consumer<Letter> done) {
        Set<String> left = new TreeSet<>(ids);
        of(set, queue)
                .forEach(dead -> dead.visit(
                        () -> !left.isEmpty(), letter -> left.contains(letter.id()) ? action : Action.KEEP, letter -> {
                            if (left.remove(letter.id())) {
                                done.accept(letter);
                            }
                        }));
        if (!left.isEmpty()) {
            throw new Failure("not found: " + String.join(", ", left)
                    + ". Someone else may be looking at it, or it is behind others of its FIFO group");
        }
    }

    /** Leaves alone the letters that arrive meanwhile, so a job that fails again at once is not retried for ever. */
    static void actOnAll(NamedSet set, @Nullable String queue, Action action, Consumer<Letter> done) {
        Instant began = Instant.now();
        Predicate<Letter> isOld = letter -> !Instant.parse(letter.failedAt()).isAfter(began);
        of(set, queue)
                .forEach(dead -> dead.visit(() -> true, letter -> isOld.test(letter) ? action : Action.KEEP, letter -> {
                    if (isOld.test(letter)) {
                        done.accept(letter);
                    }
                }));
    }

    /** Sees each letter once, while more are wanted. */
    private void visit(BooleanSupplier wantsMore, Function<Letter, Action> decide, Consumer<Letter> done) {
        Map<String, String> kept = new HashMap<>();
        Set<String> seen = new HashSet<>();
        try {
            boolean foundMore = true;
            while (foundMore && wantsMore.getAsBoolean()) {
                List<Message> batch = receive();
                batch.forEach(message -> kept.put(message.messageId(), message.receiptHandle()));
                List<Message> unseen = batch.stream()
                        .filter(message -> seen.add(message.messageId()))
                        .toList();
                foundMore = !unseen.isEmpty();
                for (Message message : unseen) {
                    if (wantsMore.getAsBoolean()) {
                        Letter letter = letter(message);
                        if (carryOut(decide.apply(letter), message)) {
                            kept.remove(message.messageId());
                        }
                        done.accept(letter);
                    }
                }
            }
        } finally {
            showAgain(kept.values());
        }
    }

    private List<Message> receive() {
        // A poll that does not wait asks only some of SQS's servers.
        return sqs.receiveMessage(request -> request.queueUrl(deadLetterUrl)
                        .maxNumberOfMessages(BATCH)
                        .waitTimeSeconds(1)
                        .visibilityTimeout(HIDDEN_SECONDS)
                        .messageAttributeNames("All")
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages();
    }

    /** Returns whether the letter is gone. */
    private boolean carryOut(Action action, Message message) {
        if (action == Action.RETRY) {
            Map<String, MessageAttributeValue> attributes = new HashMap<>(message.messageAttributes());
            attributes.keySet().removeAll(Set.of(ErrorAttribute.NAME, ProgressAttribute.NAME));
            sqs.sendMessage(request -> request.queueUrl(url)
                    .messageBody(message.body())
                    .messageAttributes(attributes)
                    .messageGroupId(message.attributes().get(MessageSystemAttributeName.MESSAGE_GROUP_ID))
                    // The first send's id could still be remembered, and SQS would then drop this one.
                    .messageDeduplicationId(
                            QueueNames.isFifo(url) ? UUID.randomUUID().toString() : null));
        }
        if (action != Action.KEEP) {
            sqs.deleteMessage(request -> request.queueUrl(deadLetterUrl).receiptHandle(message.receiptHandle()));
        }
        return action != Action.KEEP;
    }

    private void showAgain(Collection<String> receipts) {
        receipts.stream()
                .gather(Gatherers.windowFixed(BATCH))
                .forEach(batch -> SqsBatchCalls.changeVisibility(sqs, deadLetterUrl)
                        .send(batch.stream()
                                .map(receipt -> ChangeMessageVisibilityBatchRequestEntry.builder()
                                        .receiptHandle(receipt)
                                        .visibilityTimeout(0)
                                        .build())
                                .toList()));
    }

    private Letter letter(Message message) {
        MessageAttributeValue error = message.messageAttributes().get(ErrorAttribute.NAME);
        return new Letter(
                queue,
                message.messageId(),
                sentAt(message).toString(),
                error == null ? null : error.stringValue(),
                message.body());
    }

    private static Instant sentAt(Message message) {
        return Instant.ofEpochMilli(
                Long.parseLong(message.attributes().getOrDefault(MessageSystemAttributeName.SENT_TIMESTAMP, "0")));
    }
}
