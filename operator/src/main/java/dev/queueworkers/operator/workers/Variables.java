package dev.queueworkers.operator.workers;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists of environment variables. */
final class Variables {
    private Variables() {}

    /** Kubernetes expands {@code $(NAME)} in a value, and {@code $$} keeps a dollar sign as text. */
    static List<EnvVar> of(Map<String, String> values) {
        return values.entrySet().stream()
                .map(value -> new EnvVar(value.getKey(), value.getValue().replace("$", "$$"), null))
                .toList();
    }

    /** Both lists, with a name in both taking its value from {@code over}, whose values may refer to the others. */
    static List<EnvVar> overlay(List<EnvVar> base, @Nullable List<EnvVar> over) {
        Map<String, EnvVar> byName = new LinkedHashMap<>();
        base.forEach(variable -> byName.put(variable.getName(), variable));
        if (over != null) {
            for (EnvVar variable : over) {
                if (refersToALaterOne(variable, byName.keySet())) {
                    byName.remove(variable.getName());
                }
                byName.put(variable.getName(), variable);
            }
        }
        return new ArrayList<>(byName.values());
    }

    /** Kubernetes expands only earlier variables. Any other keeps its place, since later ones may refer to it. */
    private static boolean refersToALaterOne(EnvVar variable, Collection<String> names) {
        String value = requireNonNullElse(variable.getValue(), "");
        return names.stream()
                .dropWhile(name -> !name.equals(variable.getName()))
                .skip(1)
                .anyMatch(name -> value.contains("$(" + name + ")"));
    }
}
