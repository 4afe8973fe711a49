package dev.queueworkers.operator.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queueworkers.api.ChildNames;
import dev.queueworkers.api.QueueWorkerSet;
import dev.queueworkers.operator.budget.Ledger;
import dev.queueworkers.operator.model.Problem;
import dev.queueworkers.protocol.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores a ledger as gzipped JSON, which fits the 10,000 pods of the largest budget into a ConfigMap's 1 MiB. */
public final class LedgerConfigMap {
    private static final String KEY = "ledger.v1.json.gz";

    /** Over 3 KiB for each pod of the largest budget. A ConfigMap's 1 MiB could unpack to more than the heap. */
    private static final int MAX_JSON_BYTES = 32 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(LedgerConfigMap.class);

    private LedgerConfigMap() {}

    /** @param replacing the stored one, whose version makes the write a compare-and-swap */
    public static ConfigMap of(QueueWorkerSet set, Ledger ledger, @Nullable ConfigMap replacing) {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(Json.write(ledger).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ConfigMapBuilder()
                .withMetadata(Children.metadata(
                                set, ChildNames.ledger(set.getMetadata().getName()))
                        .withResourceVersion(
                                replacing == null
                                        ? null
                                        : replacing.getMetadata().getResourceVersion())
                        .build())
                .addToBinaryData(KEY, Base64.getEncoder().encodeToString(bytes.toByteArray()))
                .build();
    }

    /** A ledger that is gone or damaged reads as empty, and every pod that holds a grant is then charged in full. */
    public static Ledger read(@Nullable ConfigMap stored) {
        String encoded = stored == null ? null : stored.getBinaryData().get(KEY);
        if (stored == null || encoded == null) {
            return Ledger.EMPTY;
        }
        try (var gzip =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(encoded)))) {
            byte[] json = gzip.readNBytes(MAX_JSON_BYTES);
            if (gzip.read() >= 0) {
                throw new IOException("it unpacks to more than 32 MiB");
            }
            return Json.read(new String(json, UTF_8), Ledger.class);
        } catch (IOException | IllegalArgumentException e) {
            LOG.warn(
                    "The ledger {}/{} is damaged, and is rebuilt from the pods: {}",
                    stored.getMetadata().getNamespace(),
                    stored.getMetadata().getName(),
                    Problem.oneLine(String.valueOf(e.getMessage())));
            return Ledger.EMPTY;
        }
    }
}
