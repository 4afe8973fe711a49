package dev.queueworkers.e2e.bench.dispatch;

import dev.queueworkers.e2e.bench.Figure;
import dev.queueworkers.e2e.bench.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "dispatcher", description = "The Java library beside the SDK's batching, each in a warm JVM.")
public final class LibraryBench implements Callable<Integer> {
    @Option(
            names = "--loads",
            split = ",",
            paramLabel = "BYTES/QUEUES/MILLIS[/GROUPS]",
            defaultValue = "100/1/10,100/1/1,100/1/50,100/50/10,100/1/10/1000,100/1/10/1,"
                    + "1000/1/10,10000/1/10,100000/1/10,1048576/1/10",
            description = "Body size, queues, round trip and, for FIFO queues, groups.")
    private List<String> loads;

    @Option(names = "--contenders", split = ",", defaultValue = "OURS,MANAGER,THREADS")
    private List<Contender> contenders;

    @Option(names = "--warm-up", paramLabel = "SECONDS", defaultValue = "45", description = "On the first load.")
    private double warmUp;

    @Option(names = "--seconds", defaultValue = "2", description = "Of a run. Each load begins with one not counted.")
    private double seconds;

    @Option(names = "--runs", defaultValue = "3")
    private int runs;

    @Option(names = "--jvm", paramLabel = "FLAG", defaultValue = "-XX:+UseSerialGC,-Xms512m,-Xmx512m", split = ",")
    private List<String> flags;

    @Override
    public Integer call() throws IOException, InterruptedException {
        loads.forEach(Load::parse);
        Table speed = new Table("Dispatcher: messages a second");
        Table requests = new Table("Dispatcher: SQS requests a message");
        Table cpu = new Table("Dispatcher: the sender's CPU microseconds a message");
        Table stub = new Table("Dispatcher: the share of a core that the stub took; near 1, it is the limit");
        Table lone = new Table("Dispatcher: milliseconds for a lone message");
        for (Contender contender : contenders) {
            List<Object> arguments = new ArrayList<>(List.of(contender, warmUp, seconds, runs));
            arguments.addAll(loads);
            Process process = Jvm.of(flags, WarmProcess.class, arguments).start();
            for (String line : process.inputReader().lines().toList()) {
                String[] fields = line.split(" ", -1);
                Load load = Load.parse(fields[0]);
                speed.add(Figure.higher(load.title()), contender.title, Double.parseDouble(fields[1]));
                requests.add(Figure.lower(load.title()), contender.title, Double.parseDouble(fields[2]));
                cpu.add(Figure.lower(load.title()), contender.title, Double.parseDouble(fields[3]));
                stub.add(Figure.higher(load.title()), contender.title, Double.parseDouble(fields[4]));
                if (!load.fifo()) {
                    lone.add(Figure.lower(load.title()), contender.title, Double.parseDouble(fields[5]));
                }
            }
            if (process.waitFor() != 0) {
                return 1;
            }
        }
        List.of(speed, requests, cpu, stub, lone).forEach(Table::print);
        return 0;
    }
}
