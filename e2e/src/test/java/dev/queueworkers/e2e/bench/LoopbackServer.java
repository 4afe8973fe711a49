package dev.queueworkers.e2e.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A program that prints its loopback port, is controlled in JSON, and ends when its input does. */
public final class LoopbackServer implements AutoCloseable {
    private static final JsonMapper JSON = new JsonMapper();

    private final Process process;
    private final int port;

    public LoopbackServer(List<String> command, Map<String, String> environment) {
        var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(environment);
        try {
            process = builder.start();
            port = Integer.parseInt(requireNonNull(process.inputReader().readLine(), command + " did not start"));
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
