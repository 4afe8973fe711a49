package dev.queueworkers.e2e.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A Node.js script that prints its loopback port, is controlled in JSON, and ends when its input does. */
public final class NodeServer implements AutoCloseable {
    private static final JsonMapper JSON = new JsonMapper();

    private final Process process;
    private final int port;

    public NodeServer(String script, Object... arguments) {
        List<String> command = new ArrayList<>(List.of("node", script));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            port = Integer.parseInt(requireNonNull(process.inputReader().readLine(), script + " did not start"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + port);
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    public <T> T get(String path, Class<T> type) {
        try (InputStream answer = endpoint().resolve(path).toURL().openStream()) {
            return JSON.readValue(answer, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void post(String path, Object body) {
        try {
            var call = (HttpURLConnection) endpoint().resolve(path).toURL().openConnection();
            call.setDoOutput(true);
            JSON.writeValue(call.getOutputStream(), body);
            call.getInputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
