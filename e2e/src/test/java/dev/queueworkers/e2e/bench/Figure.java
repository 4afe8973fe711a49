package dev.queueworkers.e2e.bench;

/** Something that a benchmark measures, and which way is better. */
public record Figure(String name, boolean higherIsBetter) {
    public static Figure higher(String name) {
        return new Figure(name, true);
    }

    public static Figure lower(String name) {
        return new Figure(name, false);
    }
}
