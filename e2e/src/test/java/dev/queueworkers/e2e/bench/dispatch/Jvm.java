package dev.queueworkers.e2e.bench.dispatch;

import java.util.ArrayList;
import java.util.List;

/** Starts another JVM on this one's class path. */
final class Jvm {
    private Jvm() {}

    static ProcessBuilder of(List<String> flags, Class<?> main, List<?> arguments) {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(flags);
        command.addAll(List.of("--sun-misc-unsafe-memory-access=allow", "-Daws.region=us-east-1"));
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-Dslf4j.internal.verbosity=ERROR"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        arguments.forEach(argument -> command.add(argument.toString()));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }
}
