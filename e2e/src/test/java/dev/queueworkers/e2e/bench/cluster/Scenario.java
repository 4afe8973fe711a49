package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.api.Defaults;
import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.bench.Table;
import dev.queueworkers.e2e.harness.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A benchmark on the cluster. Contenders take turns; where the peers cannot run, their recorded figures stand in. */
abstract class Scenario implements Runnable {
    @Option(names = "--runs", description = "Turns for each contender")
    int runs = 1;

    @Option(names = "--round-trip", description = "Milliseconds added to each SQS request")
    int roundTrip = 10;

    @Option(
            names = "--peers",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description = "Run the peers, if they can be")
    boolean runPeers;

    @Option(
            names = "--ours",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description = "Run our operator")
    boolean runOurs;

    @Option(names = "--slots-per-pod", description = "For ours")
    int slotsPerPod = Defaults.SLOTS_PER_POD;

    @Spec
    CommandSpec command;

    private Table table;

    abstract String title();

    /** Each peer, with what KEDA 2.20.2 and Laravel 13 gave at the default parameters on two Arm cores. */
    abstract List<Peer> peers();

    /** Each gets a stage of its own. */
    abstract List<Consumer<Stage>> acts();

    record Peer(Keda contender, Map<Figure, Double> recorded) {}

    Contender ours() {
        return new Ours(slotsPerPod, null);
    }

    final void report(Stage stage, Figure figure, double value) {
        table.add(figure, stage.contender().name(), value);
    }

    @Override
    public final void run() {
        table = new Table(title());
        boolean sideBySide = runPeers && Keda.isAvailable();
        List<Contender> contenders = new ArrayList<>(runOurs ? List.of(ours()) : List.of());
        if (sideBySide) {
            peers().forEach(peer -> contenders.add(peer.contender()));
        }
        for (int run = 0; run < runs; run++) {
            for (Contender contender : contenders) {
                for (Consumer<Stage> act : acts()) {
                    try (var stage = new Stage(contender, Duration.ofMillis(roundTrip))) {
                        act.accept(stage);
                    }
                }
            }
        }
        if (!sideBySide && isAsRecorded()) {
            peers().forEach(peer -> peer.recorded()
                    .forEach((figure, value) ->
                            table.add(figure, peer.contender().name() + " (recorded, not run here)", value)));
        }
        table.print();
    }

    private boolean isAsRecorded() {
        return command.commandLine().getParseResult().matchedOptions().stream()
                .allMatch(option -> Set.of("--runs", "--peers").contains(option.longestName()));
    }

    static double seconds(Instant from, Instant to) {
        return Duration.between(from, to).toNanos() / 1e9;
    }

    static Instant lastEnd(List<Run> runs) {
        return runs.stream().map(Run::end).max(Comparator.naturalOrder()).orElseThrow();
    }
}
