package dev.queueworkers.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A qws that goes on running, with its output in a pipe whose reader can hang up. */
final class Piped extends OutputStream {
    final CompletableFuture<Integer> exit = new CompletableFuture<>();

    private final ByteArrayOutputStream read = new ByteArrayOutputStream();
    private final Thread thread;
    private volatile boolean hungUp;

    Piped(Function<Qws, Session> connect, String... arguments) {
        var command = new Qws(InputStream.nullInputStream(), connect).commandLine(new PrintStream(this, true, UTF_8));
        thread = Thread.startVirtualThread(() -> exit.complete(command.execute(arguments)));
    }

    String text() {
        return read.toString(UTF_8);
    }

    void hangUp() {
        hungUp = true;
    }

    @Override
    public void write(int next) throws IOException {
        if (hungUp) {
            throw new IOException("Broken pipe");
        }
        read.write(next);
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
