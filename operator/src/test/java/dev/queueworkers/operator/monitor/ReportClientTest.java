package dev.queueworkers.operator.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import dev.queueworkers.protocol.PodContract;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import org.junit.jupiter.api.Test;

class ReportClientTest {

    @Test
    void aPodWithAnIpv6AddressIsRead() throws IOException {
        InetAddress address = InetAddress.ofLiteral("::1");
        assumeTrue(NetworkInterface.getByInetAddress(address) != null, "this machine has no IPv6");
        HttpServer pod = HttpServer.create(new InetSocketAddress(address, 0), 0);
        pod.createContext(PodContract.REPORT_PATH, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{\"podUid\": \"u\", \"queues\": []}".getBytes(UTF_8));
            }
        });
        pod.start();
        try (var client = new ReportClient()) {
            assertThat(client.read(pod.getAddress(), "u")).isPresent();
            assertThat(client.read(pod.getAddress(), "the address's earlier owner"))
                    .isEmpty();
        } finally {
            pod.stop(0);
        }
    }
}
