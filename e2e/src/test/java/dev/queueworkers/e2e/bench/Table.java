package dev.queueworkers.e2e.bench;

import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A benchmark's results in Markdown: each contender's median and range, and how many times better ours is. */
public final class Table {
    public static final String OURS = "Ours";
    private static final MathContext DIGITS = new MathContext(3);

    private final String title;
    private final Set<String> contenders = new LinkedHashSet<>(List.of(OURS));
    private final Map<Figure, Map<String, List<Double>>> rows = new LinkedHashMap<>();

    public Table(String title) {
        this.title = title;
    }

    /** Adds one run's value. */
    public void add(Figure figure, String contender, double value) {
        System.err.printf("  %s, %s: %s%n", contender, figure.name(), number(value));
        contenders.add(contender);
        rows.computeIfAbsent(figure, _ -> new HashMap<>())
                .computeIfAbsent(contender, _ -> new ArrayList<>())
                .add(value);
    }

    public void print() {
        System.out.printf(
                "%n%s (load average %.1f)%n%n%s%n",
                title, ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(), this);
    }

    @Override
    public String toString() {
        boolean compared = contenders.size() > 1;
        var text = new StringBuilder(line("Figure", contenders.stream(), compared ? "Against the best peer" : null));
        text.append("|-".repeat(contenders.size() + (compared ? 2 : 1))).append("|\n");
        rows.forEach((figure, values) -> text.append(line(
                figure.name(),
                contenders.stream().map(contender -> cell(values.get(contender))),
                compared ? ratio(figure, values) : null)));
        return text.toString();
    }

    private static String line(String first, Stream<String> cells, String last) {
        return Stream.of(Stream.of(first), cells, Stream.ofNullable(last))
                .flatMap(part -> part)
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String cell(List<Double> values) {
        if (values == null) {
            return "";
        }
        String median = number(Samples.median(values));
        return values.size() == 1
                ? median
                : "%s (%s to %s)".formatted(median, number(Collections.min(values)), number(Collections.max(values)));
    }

    private static String ratio(Figure figure, Map<String, List<Double>> values) {
        if (!values.containsKey(OURS)) {
            return "";
        }
        double ours = Samples.median(values.get(OURS));
        return values.entrySet().stream()
                .filter(column -> !column.getKey().equals(OURS))
                .map(column -> Samples.median(column.getValue()))
                .map(peer -> figure.higherIsBetter() ? ours / peer : peer / ours)
                .filter(Double::isFinite)
                .min(Comparator.naturalOrder())
                .map(times -> number(times) + "x")
                .orElse("");
    }

    private static String number(double value) {
        return Math.abs(value) >= 1000
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
    }
}
