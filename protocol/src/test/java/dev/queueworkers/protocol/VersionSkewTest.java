package dev.queueworkers.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The first version's texts, each with a field from some later one. Both sides must go on reading these. */
class VersionSkewTest {
    @Test
    void aGrantReads() {
        String text = """
                {"podUid":"u","epoch":3,"slots":2,"later":1,"queues":[{"name":"mail","limit":1,"priority":4,"weight":5,"later":{}}]}""";
        assertThat(Json.read(text, Grant.class))
                .isEqualTo(new Grant("u", 3, 2, List.of(new Grant.Queue("mail", 1, 4, 5))));
    }

    @Test
    void aReportReads() {
        String text = """
                {"podUid":"u","epoch":3,"ready":true,"draining":true,"wantsReplacement":false,"later":[],
                 "queues":[{"name":"mail","running":1,"held":2,"buffered":0,"busy":0.5,"succeeded":7,"retried":0,"failed":1,"later":1}]}""";
        Report report = Json.read(text, Report.class);
        assertThat(List.of(report.epoch(), report.draining(), report.held(), report.running()))
                .containsExactly(3L, true, 2, 1);
    }

    @Test
    void aRuntimeConfigReads() {
        String text = """
                {"slots":4,"graceSeconds":90,"http":{"port":8080,"path":"/"},"later":true,
                 "queues":[{"name":"mail","url":"u","policy":"COUNTED","waitSeconds":20,"timeoutSeconds":60,"tries":3,
                            "backoffSeconds":[3],"deadLetter":{"url":"d","maxReceives":100}}]}""";
        var queue = new RuntimeConfig.Queue(
                "mail",
                "u",
                RuntimeConfig.Policy.COUNTED,
                20,
                60,
                3,
                List.of(3),
                new RuntimeConfig.DeadLetter("d", 100),
                false,
                RuntimeConfig.Foreign.TRUSTED);
        assertThat(Json.read(text, RuntimeConfig.class))
                .isEqualTo(new RuntimeConfig(4, 90, new RuntimeConfig.Http(8080, "/"), List.of(queue), null));
    }

    @Test
    void aReportThatCouldFreeTooMuchIsRefused() {
        assertThatThrownBy(() -> Json.read("{\"podUid\":\"u\",\"epoch\":3}", Report.class))
                .hasMessageContaining("queues is missing");
        assertThatThrownBy(
                        () -> Json.read("{\"podUid\":\"u\",\"queues\":[{\"name\":\"a\",\"running\":2}]}", Report.class))
                .hasMessageContaining("held below running");
    }
}
