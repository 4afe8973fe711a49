package dev.queueworkers.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Function;

/** One run of qws. */
record Outcome(int code, String out, String err) {
    static Outcome of(Function<Qws, Session> connect, String input, String... arguments) {
        var out = new ByteArrayOutputStream();
        StringWriter err = new StringWriter();
        int code = new Qws(new ByteArrayInputStream(input.getBytes(UTF_8)), connect)
                .commandLine(new PrintStream(out, true, UTF_8))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
        return new Outcome(code, out.toString(UTF_8), err.toString());
    }

    String succeeded() {
        assertThat(code).as(err).isZero();
        return out;
    }

    String failed() {
        assertThat(code).as(out).isOne();
        return err;
    }
}
