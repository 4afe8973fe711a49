package dev.queueworkers.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.queueworkers.dispatcher.RegionalSqs;
import dev.queueworkers.protocol.Grant;
import dev.queueworkers.protocol.Json;
import dev.queueworkers.protocol.PodContract;
import dev.queueworkers.protocol.RuntimeConfig;
import dev.queueworkers.worker.pod.WorkerRuntime;
import dev.queueworkers.worker.relay.Relay;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs a few jobs while the image is built, so that the JVM can cache the classes that a real start loads. One
 * loopback server stands in for both SQS and the application.
 */
public final class Training {
    private static final String MESSAGES = """
            {"Messages": [{"MessageId": "1", "ReceiptHandle": "1", "Body": "{}",
              "MD5OfBody": "99914b932bd37a50b983c5e7c90ae93b", "Attributes": {"ApproximateReceiveCount": "1"}}]}""";

    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private final CountDownLatch jobsLeft = new CountDownLatch(20);

    private Training() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Main.configureJvm();
        System.exit(new Training().run(Path.of(args[0])));
    }

    private int run(Path directory) throws IOException, InterruptedException {
        var anyPort = new InetSocketAddress(LOOPBACK, 0);
        HttpServer server = HttpServer.create(anyPort, 0, "/", this::answer);
        server.start();
        int port = server.getAddress().getPort();
        String endpoint = "http://127.0.0.1:" + port;
        System.setProperty("aws.endpointUrlSqs", endpoint);
        System.setProperty("aws.region", "us-east-1");
        System.setProperty("aws.accessKeyId", "training");
        System.setProperty("aws.secretAccessKey", "training");
        System.setProperty("aws.disableEc2Metadata", "true");

        var deadLetter = new RuntimeConfig.DeadLetter(endpoint + "/0/dead", 100);
        var queues = List.of(new RuntimeConfig.Queue(
                "q",
                endpoint + "/0/q",
                RuntimeConfig.Policy.COUNTED,
                1,
                10,
                3,
                List.of(1),
                deadLetter,
                false,
                new RuntimeConfig.Foreign("Job@run", null, false)));
        String grant = Json.write(new Grant("pod", 1, 2, List.of(new Grant.Queue("q", 2, 0, 1))));
        Path grantFile = Files.writeString(Files.createDirectories(directory).resolve("grant"), grant);
        var pod = new WorkerRuntime.Pod("pod", grantFile, directory, anyPort, directory.resolve("bridge"));
        RegionalSqs sqs = Main.sqs();
        runLaravelJobs(queues, pod, sqs);

        String config = Json.write(new RuntimeConfig(2, 20, new RuntimeConfig.Http(port, "/job"), queues, null));
        WorkerRuntime runtime = WorkerRuntime.start(Json.read(config, RuntimeConfig.class), pod, sqs);
        if (!jobsLeft.await(60, TimeUnit.SECONDS)) {
            return WorkerRuntime.EXIT_NOT_DRAINED;
        }
        URI report = URI.create("http://127.0.0.1:" + runtime.reportPort() + PodContract.REPORT_PATH);
        report.toURL().openStream().close();
        return runtime.drain();
    }

    /** Plays one process of the PHP bridge. */
    private static void runLaravelJobs(List<RuntimeConfig.Queue> queues, WorkerRuntime.Pod pod, RegionalSqs sqs)
            throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
            port = free.getLocalPort();
        }
        var laravel = new RuntimeConfig.Laravel(
                null, "sqs", 0, 0, new RuntimeConfig.Routes("", "", "q", Map.of(), List.of()));
        Relay.start(Relay.queues(laravel.routes()), sqs, 0).close();
        String config = Json.write(new RuntimeConfig(2, 20, new RuntimeConfig.Http(port, "/"), queues, laravel));
        WorkerRuntime runtime = WorkerRuntime.start(Json.read(config, RuntimeConfig.class), pod, sqs);
        try (Socket process = new Socket(LOOPBACK, port)) {
            process.setSoTimeout(60_000);
            var deliveries = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
            process.getOutputStream().write("{\"type\": \"READY\", \"paused\": []}\n".getBytes(UTF_8));
            for (int job = 0; job < 10 && deliveries.readLine() != null; job++) {
                process.getOutputStream().write("{\"type\": \"TAKEN\"}\n{\"type\": \"DONE\"}\n".getBytes(UTF_8));
            }
        }
        runtime.drain();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String target = exchange.getRequestHeaders().getFirst("X-Amz-Target");
            int status = 200;
            String body = "";
            if (target == null) {
                jobsLeft.countDown();
                status = jobsLeft.getCount() == 10 ? 500 : 200;
            } else if (target.endsWith("ReceiveMessage")) {
                body = MESSAGES;
            } else if (target.endsWith("SendMessageBatch")) {
                body = "{\"Failed\": [{\"Id\": \"0\", \"Code\": \"Training\", \"SenderFault\": true}]}";
            } else {
                body = IntStream.range(0, 10)
                        .mapToObj(id -> "{\"Id\": \"" + id + "\"}")
                        .collect(Collectors.joining(",", "{\"Successful\": [", "]}"));
            }
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
