package dev.queueworkers.e2e.bench.runtime;

import dev.queueworkers.worker.Main;
import dev.queueworkers.worker.pod.WorkerRuntime;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/** The runtime's process, with a directory in place of a pod's volumes. It ends when its input does. */
final class LocalPod {
    static final String UID = "local";

    private LocalPod() {}

    public static void main(String[] args) throws IOException {
        Path directory = Path.of(args[0]);
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        Main.work(new WorkerRuntime.Pod(
                UID, directory.resolve("grant"), directory, anyPort, directory.resolve("bridge")));
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }
}
