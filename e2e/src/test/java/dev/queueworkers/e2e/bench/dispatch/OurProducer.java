package dev.queueworkers.e2e.bench.dispatch;

import dev.queueworkers.dispatcher.Dispatcher;
import dev.queueworkers.dispatcher.Message;
import java.util.List;
import java.util.function.LongPredicate;

/** The library at its defaults, fed by one thread. */
final class OurProducer implements Producer {
    private final Dispatcher dispatcher;
    private final Load load;
    private final List<String> queues;

    OurProducer(String prefix, Load load) {
        this.load = load;
        queues = load.queueNames();
        dispatcher = Dispatcher.builder(prefix, "").build();
    }

    @Override
    public void sendWhile(long first, LongPredicate more) {
        for (long number = first; more.test(number); number++) {
            var _ = dispatcher.send(message(load.body(number), number));
        }
        dispatcher.flush();
    }

    @Override
    public void sendOne(String body) {
        dispatcher.sendNow(List.of(message(body, 0))).getFirst().join();
    }

    @Override
    public void close() {
        dispatcher.close();
    }

    private Message message(String body, long number) {
        Message message = Message.of(body).onQueue(queues.get((int) (number % queues.size())));
        return load.fifo() ? message.withGroupId("g" + number / queues.size() % load.groups()) : message;
    }
}
