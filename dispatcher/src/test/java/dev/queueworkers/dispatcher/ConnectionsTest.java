package dev.queueworkers.dispatcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

class ConnectionsTest {
    @Test
    void reusesATlsConnectionAndTrustsOnlyAKnownCertificateForItsOwnHost(@TempDir Path folder) throws Exception {
        SSLContext tls = selfSigned(folder.resolve("keys.p12"));
        Set<Integer> ports = ConcurrentHashMap.newKeySet();
        var server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", exchange -> {
            ports.add(exchange.getRemoteAddress().getPort());
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        int port = server.getAddress().getPort();
        SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();
        try (Connections wary = new Connections()) {
            assertThatThrownBy(() -> post(wary, "127.0.0.1", port)).isInstanceOf(SSLException.class);
            HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
            try (Connections trusting = new Connections()) {
                assertThat(post(trusting, "127.0.0.1", port)).isEqualTo(200);
                assertThat(post(trusting, "127.0.0.1", port)).isEqualTo(200);
                assertThatThrownBy(() -> post(trusting, "localhost", port)).isInstanceOf(SSLException.class);
            }
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(usual);
            server.stop(0);
        }
        assertThat(ports).hasSize(1);
    }

    private static int post(Connections connections, String host, int port) throws IOException {
        var head = SdkHttpRequest.builder()
                .method(SdkHttpMethod.POST)
                .uri(URI.create("https://" + host + ":" + port + "/"))
                .putHeader("Host", host);
        return connections.post(head.build(), new byte[1]).status();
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
