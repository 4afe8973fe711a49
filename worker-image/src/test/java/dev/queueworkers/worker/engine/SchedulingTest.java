package dev.queueworkers.worker.engine;

import static dev.queueworkers.worker.engine.World.MILLI;
import static dev.queueworkers.worker.engine.World.SECOND;
import static dev.queueworkers.worker.engine.World.counted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queueworkers.protocol.Grant;
import dev.queueworkers.protocol.RuntimeConfig;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulingTest {
    @Test
    void receivesNothingWithoutItsOwnGrantAndAListeningApplication() {
        World world = new World(counted("a"));
        world.tell(new Event.Granted(new Grant("another pod", 9, 4, List.of(new Grant.Queue("a", 4, 0, 1)))));
        world.tell(new Event.Listening(false));
        world.grant(4);
        world.pass(SECOND);
        assertThat(world.commands).isEmpty();
        assertThat(world.report().problem()).contains("not listening on port 8080");

        world.tell(new Event.Listening(true));
        assertThat(world.commands(Command.Receive.class))
                .extracting(Command.Receive::visibilitySeconds)
                .containsExactly(70);
    }

    @Test
    void idleQueuesEachKeepOneLongPollAndPickUpInHalfARoundTrip() {
        World world = new World(counted("a"), counted("b"), counted("c"));
        world.grant(1);
        world.pass(59 * SECOND);
        assertThat(world.commands).hasSize(9);

        long sent = world.now;
        world.send("c", 1);
        world.pass(SECOND);
        assertThat(world.runs.getFirst().at() - sent).isEqualTo(world.roundTrip / 2);
    }

    @Test
    void takesNoMoreOfABurstOfLongJobsThanItCanStartAndRefillsAtOnce() {
        World world = new World(counted("a"));
        world.length = _ -> 5 * SECOND;
        world.send("a", 100);
        world.grant(4);
        world.pass(15 * SECOND + 100 * MILLI);
        assertThat(world.runs).hasSize(16);
        assertThat(world.messages("a"))
                .filteredOn(stored -> stored.receives > 0)
                .hasSize(4);
    }

    @Test
    void receivesShortJobsAheadInFullBatches() {
        World world = new World(counted("a"));
        world.length = _ -> MILLI;
        world.send("a", 4000);
        world.grant(8);
        world.pass(SECOND);
        assertThat(world.runs).hasSize(4000);
        assertThat(world.commands(Command.Receive.class)).hasSizeLessThan(440);
    }

    @Test
    void holdsFewLargeMessagesAhead() {
        World world = new World(counted("a"));
        String body = "x".repeat(1_000_000);
        IntStream.range(0, 40).forEach(_ -> world.store("a", body, Map.of(), 0));
        world.grant(2);
        for (int i = 0; i < 200; i++) {
            world.pass(5 * MILLI);
            assertThat(world.report().queues().getFirst().buffered()).isLessThanOrEqualTo(5);
        }
        assertThat(world.messages("a").size()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"300, 1", "300, 8", "900, 1", "900, 4"})
    void jobsOfUnderASecondDoNotWaitForARoundTrip(int millis, int slots) {
        World world = new World(counted("a"));
        world.roundTrip = 50 * MILLI;
        world.length = _ -> millis * MILLI;
        world.send("a", 2000);
        world.grant(slots);
        world.pass(60 * SECOND);
        assertThat(world.slotTime.get("a") / (60.0 * SECOND * slots)).isGreaterThan(0.97);
        assertThat(world.handBacks()).isBetween(-(long) slots, 0L);
    }

    @Test
    void weightsSplitSlotTimeRatherThanJobs() {
        World world = new World(counted("short"), counted("long"));
        world.length = job -> job.queue().name().equals("short") ? 100 * MILLI : SECOND;
        world.send("short", 3000);
        world.send("long", 300);
        world.grant(4, new Grant.Queue("short", 4, 0, 3), new Grant.Queue("long", 4, 0, 1));
        world.pass(60 * SECOND);
        assertThat((double) world.slotTime.get("short") / world.slotTime.get("long"))
                .isBetween(2.8, 3.2);
        assertThat(world.slotTime.get("short") + world.slotTime.get("long")).isGreaterThan(230 * SECOND);
    }

    @Test
    void aQueueBanksNoCreditWhileIdle() {
        World world = new World(counted("a"), counted("b"));
        world.length = _ -> SECOND;
        world.send("a", 1000);
        world.grant(4);
        world.pass(100 * SECOND);
        world.send("b", 1000);
        world.slotTime.clear();
        world.pass(40 * SECOND);
        assertThat((double) world.slotTime.get("b") / world.slotTime.get("a")).isBetween(0.8, 1.25);
    }

    @Test
    void aStarvedQueueGetsATurnWithoutItsMessagesBeingChurned() {
        World world = new World(counted("high"), counted("low"));
        world.length = _ -> 50 * MILLI;
        world.send("high", 5000);
        world.grant(2, new Grant.Queue("high", 2, 1, 1), new Grant.Queue("low", 2, 0, 1));
        world.pass(SECOND);
        world.send("low", 50);
        world.pass(95 * SECOND);
        assertThat(world.runs).filteredOn(run -> run.queue().equals("low")).hasSize(3);
        assertThat(world.handBacks()).isLessThanOrEqualTo(2);
    }

    @Test
    void aStrictPollHoldsItsSlotAndItsJobRunsUnderALoweredGrant() {
        World world = new World(World.queue("a.fifo", RuntimeConfig.Policy.STRICT, 3));
        world.grant(2);
        world.pass(SECOND);
        world.grant(0);
        assertThat(world.report().held()).isOne();

        world.send("a.fifo", 2);
        world.pass(20 * MILLI);
        assertThat(world.report().running()).isZero();
        assertThat(world.report().held()).as("until it is settled").isOne();
        world.pass(30 * SECOND);
        assertThat(world.runs).hasSize(1);
        assertThat(world.report().held()).isZero();
    }
}
