package dev.queueworkers.api;

/** The names of the objects that a set owns. */
public final class ChildNames {

    private ChildNames() {}

    public static String deployment(String set, String pool) {
        return set + "-" + pool;
    }

    /** The ConfigMap for producers. */
    public static String queues(String set) {
        return set + "-queues";
    }

    public static String ledger(String set) {
        return set + "-ledger";
    }
}
