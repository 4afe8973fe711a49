package dev.queueworkers.dispatcher.direct;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Kept-alive connections to one endpoint. HttpCore's own pool neither checks a connection that has been idle, nor tells
 * a request that never left from one whose answer was lost.
 */
final class Connections implements AutoCloseable {
    private static final int CONNECT_MILLIS = 2000;

    /** The check for a connection that the server has closed takes a millisecond, so a busy one is spared it. */
    private static final long CHECK_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Well short of the minutes after which a gateway forgets a connection without a word. */
    private static final long LONGEST_IDLE_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** So that a change in DNS is followed. */
    private static final long LONGEST_LIFE_NANOS = TimeUnit.MINUTES.toNanos(5);

    /** Holds a small request with its session token, which then leaves in one TLS record. */
    private static final Http1Config BUFFERS =
            Http1Config.custom().setBufferSize(4096).setChunkSizeHint(4096).build();

    private static final HttpRequestExecutor HTTP = new HttpRequestExecutor();

    private final String host;
    private final int port;
    private final boolean secure;

    /** The last one used comes first. */
    private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();

    private volatile boolean closed;

    /** @param socket the one beneath TLS, which can be closed while a write is stuck */
    private record Connection(Socket socket, DefaultBHttpClientConnection http, long openedAt) {
        void close() {
            Closer.closeQuietly(socket);
        }
    }

    private record Idle(Connection connection, long since) {}

    Connections(String host, int port, boolean secure) {
        this.host = host;
        this.port = port;
        this.secure = secure;
    }

    /**
     * Sends the request, once.
     *
     * @return null if SQS has certainly not acted on it: there was no connection, or it refused
     * @throws IOException if SQS may have acted on it
     */
    <T> @Nullable T exchange(ClassicHttpRequest request, Call<T> call) throws IOException {
        Connection connection = take();
        if (connection == null) {
            return null;
        }
        CompletableFuture<Boolean> alarm = closeAfter(call.deadline(), connection);
        boolean reusable = false;
        try {
            connection.http.setSocketTimeout(Timeout.ofSeconds(call.silenceSeconds()));
            HttpCoreContext context = HttpCoreContext.create();
            ClassicHttpResponse response = HTTP.execute(request, connection.http, context);
            T result = read(response, call);
            EntityUtils.consume(response.getEntity());
            reusable = DefaultConnectionReuseStrategy.INSTANCE.keepAlive(request, response, context);
            return result;
        } catch (HttpException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            if (alarm.complete(false) && reusable) {
                keep(connection);
            } else {
                connection.close();
            }
        }
    }

    /** After one has failed, those that are idle may be dead too. */
    void dropIdle() {
        for (Idle next; (next = idle.pollFirst()) != null; ) {
            next.connection.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        dropIdle();
    }

    private static <T> @Nullable T read(ClassicHttpResponse response, Call<T> call) throws IOException {
        int status = response.getCode();
        if (status >= 300 && status < 500) {
            return null;
        }
        if (status != 200) {
            throw new IOException("HTTP " + status);
        }
        return call.reader().read(response.getEntity().getContent());
    }

    private @Nullable Connection take() {
        long now = System.nanoTime();
        for (Idle last; (last = idle.peekLast()) != null && now - last.since > LONGEST_IDLE_NANOS; ) {
            if (idle.removeLastOccurrence(last)) {
                last.connection.close();
            }
        }
        for (Idle next; (next = idle.pollFirst()) != null; ) {
            Connection connection = next.connection;
            if (now - connection.openedAt < LONGEST_LIFE_NANOS
                    && (now - next.since < CHECK_AFTER_NANOS || isOpen(connection))) {
                return connection;
            }
            connection.close();
        }
        return connect();
    }

    private void keep(Connection connection) {
        idle.addFirst(new Idle(connection, System.nanoTime()));
        if (closed) {
            dropIdle();
        }
    }

    private @Nullable Connection connect() {
        var socket = new Socket();
        try {
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
            socket.setSoTimeout(CONNECT_MILLIS);
            var http = new DefaultBHttpClientConnection(BUFFERS);
            http.bind(secure ? shakeHands(socket) : socket);
            return new Connection(socket, http, System.nanoTime());
        } catch (IOException e) {
            // If it lasts, the SDK meets the same failure, and names it.
            Closer.closeQuietly(socket);
            return null;
        }
    }

    private Socket shakeHands(Socket socket) throws IOException {
        var tls = (SSLSocket) HttpsURLConnection.getDefaultSSLSocketFactory().createSocket(socket, host, port, true);
        SSLParameters parameters = tls.getSSLParameters();
        // Without this, a certificate for any host would do.
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.setSSLParameters(parameters);
        tls.startHandshake();
        return tls;
    }

    private static boolean isOpen(Connection connection) {
        try {
            return !connection.http.isStale();
        } catch (IOException e) {
            return false;
        }
    }

    /** A socket's timeout does not bound a write. Complete the result with false to call it off. */
    private static CompletableFuture<Boolean> closeAfter(@Nullable Duration deadline, Connection connection) {
        var alarm = new CompletableFuture<Boolean>();
        if (deadline != null) {
            var unused = alarm.completeOnTimeout(true, deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .thenAccept(late -> {
                        if (late) {
                            connection.close();
                        }
                    });
        }
        return alarm;
    }
}
