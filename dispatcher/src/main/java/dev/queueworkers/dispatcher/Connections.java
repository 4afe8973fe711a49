package dev.queueworkers.dispatcher;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.impl.bootstrap.HttpRequester;
import org.apache.hc.core5.http.impl.bootstrap.RequesterBootstrap;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Pooled HTTP connections. The JDK's own pool keeps five, unless the whole process is told otherwise. */
final class Connections implements AutoCloseable {
    /** Short of the time after which a server or a gateway drops a connection unnoticed. */
    private static final TimeValue LONGEST_IDLE = TimeValue.ofSeconds(3);

    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final HttpRequester http = RequesterBootstrap.bootstrap()
            .setHttpProcessor(
                    HttpProcessorBuilder.create().add(new RequestContent()).build())
            .setSocketConfig(
                    SocketConfig.custom().setSoTimeout(Timeout.ofSeconds(20)).build())
            .setSslSocketFactory(HttpsURLConnection.getDefaultSSLSocketFactory())
            .setSslSetupHandler(tls -> tls.setEndpointIdentificationAlgorithm("HTTPS"))
            // The batchers bound the calls in flight.
            .setMaxTotal(Integer.MAX_VALUE)
            .setDefaultMaxPerRoute(Integer.MAX_VALUE)
            // So that a change in DNS is followed.
            .setTimeToLive(Timeout.ofMinutes(5))
            .create();

    private volatile long sweptAt = System.nanoTime();

    @SuppressWarnings("ArrayRecordComponent")
    record Answer(int status, byte[] body) {}

    Answer post(SdkHttpRequest head, byte[] body) throws IOException {
        long now = System.nanoTime();
        if (now - sweptAt > SWEEP_NANOS) {
            http.closeIdle(LONGEST_IDLE);
            sweptAt = now;
        }
        var host = new HttpHost(head.protocol(), head.host(), head.port());
        var request = new BasicClassicHttpRequest("POST", host, head.encodedPath());
        head.forEachHeader((name, values) -> request.addHeader(name, values.get(0)));
        request.setEntity(new ByteArrayEntity(body, null));
        try {
            return http.execute(host, request, Timeout.ofSeconds(2), HttpCoreContext.create(), Connections::answer);
        } catch (HttpException e) {
            throw new IOException(e);
        }
    }

    /** After one has failed, the others that are idle may be dead too. */
    void dropIdle() {
        http.closeIdle(TimeValue.ZERO_MILLISECONDS);
    }

    @Override
    public void close() {
        http.close(CloseMode.GRACEFUL);
    }

    private static Answer answer(ClassicHttpResponse response) throws IOException {
        return new Answer(
                response.getCode(),
                response.getEntity() == null
                        ? new byte[0]
                        : requireNonNull(EntityUtils.toByteArray(response.getEntity())));
    }
}
