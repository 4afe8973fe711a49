package dev.queueworkers.peer;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.Map;

/** The same job and record as in {@code node/jobs.js}. */
final class Jobs {
    private static final JsonMapper JSON = new JsonMapper();

    private long done;
    private int running;
    private int most;
    private double busyMillis;
    private double atMillis;

    void run(String body) throws IOException, InterruptedException {
        long millis = JSON.readTree(body).path("millis").asLong();
        count(1, 0);
        if (millis > 0) {
            Thread.sleep(millis);
        }
        count(-1, 1);
    }

    synchronized byte[] record() throws IOException {
        count(0, 0);
        return JSON.writeValueAsBytes(
                Map.of("done", done, "most", most, "busyMillis", busyMillis, "atMillis", atMillis));
    }

    private synchronized void count(int change, int ended) {
        double now = System.nanoTime() / 1e6;
        busyMillis += running * (now - atMillis);
        atMillis = now;
        running += change;
        most = Math.max(most, running);
        done += ended;
    }
}
