package dev.queueworkers.dispatcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueUrlTest {
    @ParameterizedTest
    @CsvSource({
        "sqs.eu-west-1.amazonaws.com, eu-west-1",
        "sqs-fips.us-gov-west-1.amazonaws.com, us-gov-west-1",
        "sqs.cn-north-1.amazonaws.com.cn, cn-north-1",
        "sqs.eu-central-1.api.aws, eu-central-1",
        "ap-south-1.queue.amazonaws.com, ap-south-1",
        "vpce-0a1b.sqs.us-east-2.vpce.amazonaws.com, us-east-2",
        "sqs.cn-northwest-1.api.amazonwebservices.com.cn, cn-northwest-1",
        "sqs.eusc-de-east-1.amazonaws.eu, eusc-de-east-1",
        "SQS.EU-WEST-1.AMAZONAWS.COM:443, eu-west-1",
        "queue.amazonaws.com, us-east-1",
        "localhost:9324,"
    })
    void readsTheRegionFromTheHost(String host, String region) {
        assertThat(QueueUrl.parse("https://" + host + "/111122223333/mail.fifo"))
                .isEqualTo(new QueueUrl(region, "111122223333", "mail.fifo"));
    }

    @Test
    void anyTextIsAUrlOfPrintablePartsOrIsRefusedInOneShortLine() {
        var random = new Random(1);
        List<String> pieces = List.of(
                "/", "/", "aa", ".amazonaws.", "-1", "\n", "\0", " ", "é", "-a".repeat(100), "-a".repeat(20_000));
        for (int run = 0; run < 2000; run++) {
            var url = new StringBuilder("https://aa/1/q");
            for (int edits = random.nextInt(4); edits > 0; edits--) {
                url.insert(random.nextInt(8, url.length() + 1), pieces.get(random.nextInt(pieces.size())));
            }
            try {
                QueueUrl parsed = QueueUrl.parse(url.toString());
                assertThat(parsed.account() + parsed.name()).matches("\\p{Graph}+");
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage()).matches("not the URL of an SQS queue: \\P{Cntrl}{1,203}");
            }
        }
    }

    @Test
    void refusesWhatIsNoQueueUrl() {
        assertThatThrownBy(() -> QueueUrl.parse("https://example.test/mail"))
                .hasMessageContaining("not the URL of an SQS queue");
    }
}
