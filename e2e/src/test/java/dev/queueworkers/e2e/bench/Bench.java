package dev.queueworkers.e2e.bench;

import dev.queueworkers.e2e.bench.cluster.Burst;
import dev.queueworkers.e2e.bench.cluster.Churn;
import dev.queueworkers.e2e.bench.cluster.Fleet;
import dev.queueworkers.e2e.bench.cluster.SmallJobs;
import dev.queueworkers.e2e.bench.cluster.Trickle;
import dev.queueworkers.e2e.bench.dispatch.CommandBench;
import dev.queueworkers.e2e.bench.dispatch.LibraryBench;
import dev.queueworkers.e2e.bench.fleet.SetsBench;
import dev.queueworkers.e2e.bench.runtime.Soak;
import dev.queueworkers.e2e.bench.runtime.Throughput;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code make bench}. */
@Command(
        name = "make bench ARGS=",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommandsRepeatable = true,
        subcommands = {
            Burst.class,
            Churn.class,
            SmallJobs.class,
            Trickle.class,
            Fleet.class,
            SetsBench.class,
            LibraryBench.class,
            CommandBench.class,
            Throughput.class,
            Soak.class,
            CommandLine.HelpCommand.class,
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).execute(args));
    }
}
