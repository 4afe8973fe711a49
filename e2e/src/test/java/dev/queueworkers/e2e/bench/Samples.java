package dev.queueworkers.e2e.bench;

import java.util.Collection;
import java.util.List;

/** Order statistics, by nearest rank. */
public final class Samples {
    private Samples() {}

    public static double median(Collection<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public static double p95(Collection<Double> values) {
        return values.stream().sorted().toList().get((int) Math.ceil(0.95 * values.size()) - 1);
    }
}
