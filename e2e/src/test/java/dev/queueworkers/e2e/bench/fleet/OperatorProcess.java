package dev.queueworkers.e2e.bench.fleet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged operator, run as its image runs it. Its memory is read from Linux's /proc. */
final class OperatorProcess implements AutoCloseable {
    static final Path LOG = Path.of("target/bench-operator.log");

    private final Process process;

    /** @param module holds jvm.options and target/operator.jar */
    OperatorProcess(Path module, List<String> moreOptions, String kubernetes, String aws, String tenants)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + module.resolve("jvm.options"),
                "-Duser.home=target"));
        command.addAll(moreOptions);
        command.addAll(List.of("-jar", module.resolve("target/operator.jar").toString()));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(LOG.toFile());
        Map<String, String> variables = builder.environment();
        variables.clear();
        variables.put("MALLOC_ARENA_MAX", "2");
        variables.put("KUBERNETES_MASTER", kubernetes);
        variables.put("HTTP2_DISABLE", "true");
        variables.put("AWS_ENDPOINT_URL", aws);
        variables.put("AWS_REGION", "us-east-1");
        variables.put("AWS_ACCESS_KEY_ID", "test");
        variables.put("AWS_SECRET_ACCESS_KEY", "test");
        variables.put("AWS_EC2_METADATA_DISABLED", "true");
        variables.put("TENANTS", tenants);
        variables.put("HEALTH_PORT", "0");
        List.of("CLUSTER_ID", "RUNTIME_IMAGE", "POD_NAMESPACE", "POD_NAME", "LEASE_NAME")
                .forEach(name -> variables.put(name, "bench"));
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("The operator ended with " + process.exitValue() + "; see e2e/" + LOG);
        }
    }

    double cpuSeconds() {
        requireAlive();
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
    }

    double residentMib() throws IOException {
        return statusMib("VmRSS:");
    }

    double peakResidentMib() throws IOException {
        return statusMib("VmHWM:");
    }

    private double statusMib(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
                .filter(line -> line.startsWith(field))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
