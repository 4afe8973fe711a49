package dev.queueworkers.worker;

import java.util.List;
import java.util.Random;

/** Damages valid input, the same way for the same seed. */
public final class Mangler {
    private static final List<String> PIECES = List.of(
            "\"",
            "\\",
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            " ",
            "\r\n",
            "\n",
            "\0",
            "\u001b",
            "\uFEFF",
            "é",
            "😀",
            "\\u0000",
            "\\ud800",
            "null",
            "true",
            "-",
            "0",
            "1e999999999999",
            "9".repeat(30),
            "[".repeat(2000),
            "O:1:\\\"X\\\"");

    private final Random random;

    public Mangler(long seed) {
        random = new Random(seed);
    }

    public String mangle(List<String> samples) {
        StringBuilder text = new StringBuilder(samples.get(random.nextInt(samples.size())));
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            int end = Math.min(text.length(), at + (random.nextBoolean() ? 0 : random.nextInt(12)));
            text.replace(at, end, random.nextInt(4) == 0 ? "" : PIECES.get(random.nextInt(PIECES.size())));
        }
        return text.toString();
    }
}
