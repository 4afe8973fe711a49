package dev.queueworkers.dispatcher.direct;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 25, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConnectionsTest {
    private static final String HOST = "127.0.0.1";
    private static final Call<String> CALL = call(20, null);

    private final List<Integer> ports = new CopyOnWriteArrayList<>();

    @Test
    void reusesATlsConnectionAndTrustsOnlyAKnownCertificateForItsOwnHost(@TempDir Path folder) throws Exception {
        SSLContext tls = selfSigned(folder.resolve("keys.p12"));
        var server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        int port = serve(server);
        SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();
        try (var right = new Connections(HOST, port, true);
                var misnamed = new Connections("localhost", port, true)) {
            assertThat(post(right, CALL, 1)).isNull();

            HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
            assertThat(post(right, CALL, 1)).isEqualTo("ok");
            assertThat(post(right, CALL, 100_000)).isEqualTo("ok");
            assertThat(post(misnamed, CALL, 1)).isNull();
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(usual);
            server.stop(0);
        }
        assertThat(ports).hasSize(2).containsOnly(ports.get(0));
    }

    @Test
    void sendsNothingIntoAnIdleConnectionThatTheServerHasClosed() throws Exception {
        HttpServer first = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        int port = serve(first);
        try (var connections = new Connections(HOST, port, false)) {
            post(connections, CALL, 1);
            first.stop(0);
            HttpServer second = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
            serve(second);
            Thread.sleep(550);

            assertThat(post(connections, CALL, 1)).isEqualTo("ok");
            second.stop(0);
        }
    }

    @Test
    void givesUpOnAServerThatNeitherAnswersNorReads() throws IOException {
        try (var deaf = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());
                var connections = new Connections(HOST, deaf.getLocalPort(), false)) {
            assertThatThrownBy(() -> post(connections, call(1, null), 1)).isInstanceOf(SocketTimeoutException.class);
            assertThatThrownBy(() -> post(connections, call(600, Duration.ofMillis(100)), 32 << 20))
                    .isInstanceOf(IOException.class);
        }
    }

    private int serve(HttpServer server) {
        server.createContext("/", exchange -> {
            try (exchange) {
                ports.add(exchange.getRemoteAddress().getPort());
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("ok".getBytes(UTF_8));
            }
        });
        server.start();
        return server.getAddress().getPort();
    }

    private static Call<String> call(int silenceSeconds, Duration deadline) {
        return new Call<>("Test", answer -> new String(answer.readNBytes(2), UTF_8), silenceSeconds, deadline);
    }

    private static String post(Connections connections, Call<String> call, int bytes) throws IOException {
        var request = new BasicClassicHttpRequest("POST", "/");
        request.addHeader("Host", HOST);
        request.addHeader("Content-Length", bytes);
        request.setEntity(new ByteArrayEntity(new byte[bytes], null));
        return connections.exchange(request, call);
    }

    private static SSLContext selfSigned(Path file) throws Exception {
        var keytool =
                new ProcessBuilder(System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString());
        keytool.command()
                .addAll(List.of(
                        "-genkeypair -keyalg EC -dname CN=t -ext san=ip:127.0.0.1 -storepass secret".split(" ", -1)));
        assertThat(keytool.start().waitFor()).isZero();
        char[] password = "secret".toCharArray();
        KeyStore keys = KeyStore.getInstance(file.toFile(), password);
        return SSLContexts.custom()
                .loadKeyMaterial(keys, password)
                .loadTrustMaterial(keys, null)
                .build();
    }
}
