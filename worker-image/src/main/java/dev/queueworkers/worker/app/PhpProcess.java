package dev.queueworkers.worker.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.hc.core5.io.Closer;

/** The connection of one of the bridge's processes. */
final class PhpProcess {
    private static final int BUFFER_CHARS = 512;

    private final Socket socket;
    private final BlockingQueue<Frame> answers = new LinkedBlockingQueue<>();
    private volatile boolean taken;

    PhpProcess(Socket socket) {
        this.socket = socket;
    }

    /** Reads until the process has ended. The listener hears of its readiness and its end before any job does. */
    void read(Consumer<Frame> listener) {
        Frame last = Frame.LOST;
        try (socket) {
            socket.setTcpNoDelay(true);
            var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8), BUFFER_CHARS);
            for (String line; (line = lines.readLine()) != null; ) {
                Frame frame = Frame.parse(line);
                if (frame.isLast()) {
                    last = frame;
                    break;
                } else if (frame.type() == Frame.Type.READY) {
                    listener.accept(frame);
                } else if (frame.type() == Frame.Type.TAKEN) {
                    taken = true;
                } else {
                    answers.add(frame);
                }
            }
        } catch (IOException | IllegalArgumentException _) {
            // A connection that breaks, or ends in half a line, is lost like any other.
        }
        listener.accept(last);
        answers.add(last);
    }

    void send(Delivery delivery) {
        taken = false;
        try {
            socket.getOutputStream().write(delivery.encode());
        } catch (IOException _) {
            // The reader meets the same end, and it becomes the next answer.
        }
    }

    Frame nextAnswer() throws InterruptedException {
        return answers.take();
    }

    /** Whether it took the last delivery, which is known once that has any answer. No job is woken to hear it. */
    boolean hasTaken() {
        return taken;
    }

    void close() {
        Closer.closeQuietly(socket);
    }
}
