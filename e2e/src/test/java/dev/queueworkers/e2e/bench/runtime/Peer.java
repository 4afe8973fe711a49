package dev.queueworkers.e2e.bench.runtime;

import dev.queueworkers.e2e.bench.LoopbackServer;
import dev.queueworkers.e2e.bench.SqsStub;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Libraries that consume SQS inside the application. */
enum Peer {
    SQS_CONSUMER("sqs-consumer", "node", "peers/node/consumer.js"),
    SPRING(
            "Spring Cloud AWS",
            LocalRuntime.JAVA,
            "-XX:+UseParallelGC",
            "-XX:+UseCompactObjectHeaders",
            "--sun-misc-unsafe-memory-access=allow",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-cp",
            "peers/spring/target/spring-peer.jar:peers/spring/target/lib/*",
            "dev.queueworkers.peer.SpringConsumer");

    final String title;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is.
    private final List<String> program;

    Peer(String title, String... program) {
        this.title = title;
        this.program = List.of(program);
    }

    /** @param held how many messages it may have in hand, among all queues; it runs only as many as there are slots */
    Worker start(Load load, SqsStub sqs, int held) {
        int perQueue = Math.ceilDiv(held, load.queues - load.idleQueues);
        int batchSize = Math.min(10, perQueue);
        List<String> command = new ArrayList<>(program);
        Stream.of(load.slots, perQueue / batchSize, batchSize)
                .map(String::valueOf)
                .forEach(command::add);
        load.queueNames().stream().map(sqs::url).forEach(command::add);
        var application = new LoopbackServer(command, sqs.environment());
        return new Worker(application, application.process());
    }
}
