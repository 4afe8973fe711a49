package dev.queueworkers.e2e.bench.cluster;

import java.util.List;
import java.util.stream.IntStream;

/**
 * What a contender is asked to run: the Laravel application in e2e/laravel, on queues named q0 and up.
 *
 * @param budget the most jobs at once
 * @param warm all of the budget's workers stay up, however idle
 */
record Workload(String name, int queues, int budget, boolean warm) {
    List<String> queueNames() {
        return IntStream.range(0, queues).mapToObj(n -> "q" + n).toList();
    }
}
