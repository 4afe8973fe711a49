package dev.queueworkers.e2e.bench.dispatch;

/** A program that sends so many messages and ends. Arguments: the contender, the queues' prefix, the load, the count. */
public final class ColdProcess {
    private ColdProcess() {}

    public static void main(String[] args) throws Exception {
        long count = Long.parseLong(args[3]);
        Contender.valueOf(args[0]).start(args[1], Load.parse(args[2])).sendWhile(0, number -> number < count);
        // Closing Netty takes two seconds, which no user need wait for.
        System.exit(0);
    }
}
