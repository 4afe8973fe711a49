package dev.queueworkers.operator.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.bootstrap.HttpRequester;
import org.apache.hc.core5.http.impl.bootstrap.RequesterBootstrap;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnectionFactory;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.util.Timeout;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.urlconnection.ProxyConfiguration;

/**
 * Lets a caller send a request again just as the SDK built and signed it, at a fraction of the SDK's CPU time. Behind a
 * proxy it offers nothing, as only the SDK's client goes through one.
 */
final class Repeater implements ExecutionInterceptor {
    /** Set on a call, to be handed its request. */
    static final ExecutionAttribute<Consumer<Request>> KEEPER = new ExecutionAttribute<>("queueworkers.keeper");

    private static final Timeout TIMEOUT = Timeout.ofSeconds(3);

    /** A NAT gateway silently forgets a connection that was idle for 350 s. */
    private static final Timeout CONNECTION_LIFE = Timeout.ofMinutes(5);

    private static final int MOST_CONNECTIONS_TO_A_HOST = 256;
    private static final int MAX_BYTES = 512;

    /** Holds a whole request with a session token, which then leaves in one packet or record. */
    private static final int BUFFER_BYTES = 3072;

    private final boolean proxied = ProxyConfiguration.builder().build().host() != null;
    private final HttpRequester http = RequesterBootstrap.bootstrap()
            .setHttpProcessor(HttpProcessorBuilder.create().build())
            .setSocketConfig(SocketConfig.custom().setSoTimeout(TIMEOUT).build())
            .setConnectionFactory(DefaultBHttpClientConnectionFactory.builder()
                    .http1Config(Http1Config.custom()
                            .setBufferSize(BUFFER_BYTES)
                            .setChunkSizeHint(BUFFER_BYTES)
                            .build())
                    .build())
            .setTimeToLive(CONNECTION_LIFE)
            .setDefaultMaxPerRoute(MOST_CONNECTIONS_TO_A_HOST)
            .setMaxTotal(Integer.MAX_VALUE)
            .create();

    /** For one thread at a time. */
    interface Request {
        /** The body of the answer, if that was a 200. */
        Optional<String> send();
    }

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        Consumer<Request> keeper = attributes.getAttribute(KEEPER);
        if (keeper == null || isProxied(context.httpRequest().getUri())) {
            return;
        }
        SdkHttpRequest signed = context.httpRequest();
        var host = new HttpHost(signed.protocol(), signed.host(), signed.port());
        var request = new BasicClassicHttpRequest(signed.method().name(), host, signed.encodedPath());
        // Most values are the same for every queue.
        signed.forEachHeader((name, values) -> values.forEach(value -> request.addHeader(name, value.intern())));
        try (InputStream body =
                context.requestBody().orElseThrow().contentStreamProvider().newStream()) {
            request.setEntity(new ByteArrayEntity(body.readAllBytes(), null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        keeper.accept(() -> send(host, request));
    }

    private boolean isProxied(URI uri) {
        return proxied || !ProxySelector.getDefault().select(uri).equals(List.of(Proxy.NO_PROXY));
    }

    private Optional<String> send(HttpHost host, ClassicHttpRequest request) {
        try {
            return http.execute(
                    host,
                    request,
                    TIMEOUT,
                    HttpCoreContext.create(),
                    response -> response.getCode() == HttpStatus.SC_OK
                            ? Optional.of(
                                    new String(response.getEntity().getContent().readNBytes(MAX_BYTES), UTF_8))
                            : Optional.empty());
        } catch (IOException | HttpException _) {
            return Optional.empty();
        }
    }
}
