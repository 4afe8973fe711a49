package dev.queueworkers.e2e.bench.runtime;

import dev.queueworkers.e2e.bench.LoopbackServer;
import dev.queueworkers.e2e.bench.SqsStub;
import dev.queueworkers.protocol.Grant;
import dev.queueworkers.protocol.Json;
import dev.queueworkers.protocol.PodContract;
import dev.queueworkers.protocol.RuntimeConfig;
import dev.queueworkers.worker.Training;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** HTTP mode outside Kubernetes: the runtime as its image runs it, beside a Node.js application. */
final class LocalRuntime {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Path JAR = Path.of("../worker-image/target/worker-image.jar");
    private static final Path CACHE = Path.of("target/runtime.aot");
    private static final Path DIRECTORY = Path.of("target/runtime");

    @Option(names = "--memory-limit", description = "The runtime's, as the JVM would read it from its container")
    String memoryLimit = "384m";

    @Option(names = "--jvm-option", description = "Added to the runtime's own, as for a profile")
    List<String> jvmOptions = new ArrayList<>();

    private boolean trained;

    Worker start(Load load, SqsStub sqs) throws IOException, InterruptedException {
        Path pod = Files.createTempDirectory(Files.createDirectories(DIRECTORY), "pod");
        if (!trained) {
            train(pod.resolve("training"));
        }
        var limits = load.queueNames().stream()
                .map(name -> new Grant.Queue(name, load.slots, 0, 1))
                .toList();
        Files.writeString(pod.resolve("grant"), Json.write(new Grant(LocalPod.UID, 1, load.slots, limits)));
        var application = new LoopbackServer(List.of("node", "peers/node/application.js"), Map.of());
        var queues =
                load.queueNames().stream().map(name -> queue(name, load, sqs)).toList();
        var config = new RuntimeConfig(load.slots, 120, new RuntimeConfig.Http(application.port(), "/"), queues, null);

        List<String> arguments = new ArrayList<>(jvmOptions);
        arguments.addAll(List.of(
                "-XX:AOTCache=" + CACHE,
                "-cp",
                JAR + ":target/test-classes",
                LocalPod.class.getName(),
                pod.toString()));
        ProcessBuilder runtime = java(arguments);
        runtime.environment().putAll(sqs.environment());
        runtime.environment().put(PodContract.CONFIG_VARIABLE, Json.write(config));
        return new Worker(application, runtime.start().toHandle());
    }

    private static RuntimeConfig.Queue queue(String name, Load load, SqsStub sqs) {
        var policy = load.isFifo() ? RuntimeConfig.Policy.STRICT : RuntimeConfig.Policy.COUNTED;
        var deadLetter = new RuntimeConfig.DeadLetter(sqs.url("dead-" + name), 100);
        return new RuntimeConfig.Queue(
                name, sqs.url(name), policy, 20, 90, 3, List.of(1), deadLetter, false, RuntimeConfig.Foreign.TRUSTED);
    }

    private void train(Path directory) throws IOException, InterruptedException {
        trained = java(List.of(
                                "-XX:AOTCacheOutput=" + CACHE,
                                "-cp",
                                JAR.toString(),
                                Training.class.getName(),
                                directory.toString()))
                        .start()
                        .waitFor()
                == 0;
        if (!trained) {
            throw new IllegalStateException("the runtime's training failed; see its log in " + DIRECTORY);
        }
    }

    private ProcessBuilder java(List<String> arguments) {
        List<String> command =
                new ArrayList<>(List.of(JAVA, "@../worker-image/jvm.options", "-XX:MaxRAM=" + memoryLimit));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(DIRECTORY.resolve("log").toFile());
        builder.environment().put("MALLOC_ARENA_MAX", "2");
        return builder;
    }
}
