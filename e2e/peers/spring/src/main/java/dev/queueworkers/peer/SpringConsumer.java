package dev.queueworkers.peer;

import com.sun.net.httpserver.HttpServer;
import io.awspring.cloud.sqs.listener.BackPressureMode;
import io.awspring.cloud.sqs.listener.SqsMessageListenerContainer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.springframework.messaging.Message;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/**
 * Spring Cloud AWS at its fastest: many polls at once, deletes in batches, and no Spring Boot around it. The arguments
 * are slots, polls a queue, batch size and queue URLs.
 */
public final class SpringConsumer {
    private final Jobs jobs = new Jobs();
    private final Semaphore slots;

    private SpringConsumer(int slots) {
        this.slots = new Semaphore(slots);
    }

    public static void main(String[] args) throws IOException {
        var consumer = new SpringConsumer(Integer.parseInt(args[0]));
        consumer.serveRecord();
        consumer.listen(
                Integer.parseInt(args[1]),
                Integer.parseInt(args[2]),
                List.of(args).subList(3, args.length));
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private void listen(int polls, int batchSize, List<String> urls) {
        SqsMessageListenerContainer.<String>builder()
                .sqsAsyncClient(SqsAsyncClient.builder()
                        .httpClientBuilder(NettyNioAsyncHttpClient.builder().maxConcurrency(1000))
                        .build())
                .queueNames(urls)
                .configure(options -> options.maxConcurrentMessages(polls * batchSize)
                        .maxMessagesPerPoll(batchSize)
                        .pollTimeout(Duration.ofSeconds(20))
                        .backPressureMode(BackPressureMode.FIXED_HIGH_THROUGHPUT))
                .messageListener(this::runInSlot)
                .build()
                .start();
    }

    private void runInSlot(Message<String> message) {
        slots.acquireUninterruptibly();
        try {
            jobs.run(message.getPayload());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        } finally {
            slots.release();
        }
    }

    private void serveRecord() throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    try (exchange) {
                        exchange.sendResponseHeaders(200, 0);
                        exchange.getResponseBody().write(jobs.record());
                    }
                });
        server.start();
        System.out.println(server.getAddress().getPort());
    }
}
