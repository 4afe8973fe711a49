package dev.queueworkers.operator.workers;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.List;
import org.junit.jupiter.api.Test;

class VariablesTest {
    private static final EnvVar HOST = new EnvVar("HOST", "shop", null);
    private static final EnvVar URL = new EnvVar("URL", "$(HOST)/mail", null);
    private static final EnvVar OLD_URL = new EnvVar("URL", "old", null);

    @Test
    void aReplacementComesAfterTheVariablesThatItRefersTo() {
        assertThat(Variables.overlay(List.of(OLD_URL), List.of(HOST, URL))).containsExactly(HOST, URL);
    }

    @Test
    void otherwiseItStaysBeforeThoseThatReferToIt() {
        EnvVar health = new EnvVar("HEALTH", "$(URL)/up", null);

        assertThat(Variables.overlay(List.of(HOST, OLD_URL, health), List.of(URL)))
                .containsExactly(HOST, URL, health);
    }
}
