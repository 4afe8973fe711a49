package dev.queueworkers.dispatcher.direct;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.utils.Md5Utils;

class AnswersTest {
    private static final List<Call.Reader<?>> READERS =
            List.of(Answers::received, Answers::sent, Answers::deleted, Answers::attributes);
    private static final String EVERY_ANSWER = """
            {"Messages":[{"MessageId":"1","ReceiptHandle":"r","Body":"{}","MD5OfBody":"99914b932bd37a50b983c5e7c90ae93b",
             "Attributes":{"SenderId":"s"},"MessageAttributes":{"a":{"DataType":"Binary","BinaryValue":"AP8="}}}],
             "Successful":[{"Id":"0","MessageId":"m"}],"Failed":[{"Id":"1","Code":"c","SenderFault":true}],
             "Attributes":{"ApproximateNumberOfMessages":"1"}}""";

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "{\"Messages\":null}", "{\"Messages\":[]}", "{\"New\":{\"Messages\":[1]}}"})
    void anEmptyAnswerHasNoMessages(String answer) throws IOException {
        assertThat(Answers.received(stream(answer)).messages()).isEmpty();
    }

    @Test
    void anAnswerThatIsCutShortAnywhereIsRefused() throws IOException {
        for (Call.Reader<?> reader : READERS) {
            assertThat(reader.read(stream(EVERY_ANSWER))).isNotNull();
            for (int end = 1; end < EVERY_ANSWER.length(); end++) {
                InputStream cut = stream(EVERY_ANSWER.substring(0, end));
                assertThatThrownBy(() -> reader.read(cut)).isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void aDamagedAnswerIsRefusedOrGivesWholeMessages() {
        var random = new Random(1);
        List<String> pieces = List.of("null", "[", "]", "{", "}", "[]", "{}", "\"", ",", ":", "7", "\\", "\0", "é", "");
        int refused = 0;
        for (int run = 0; run < 2000; run++) {
            int at = random.nextInt(EVERY_ANSWER.length());
            String damaged = new StringBuilder(EVERY_ANSWER)
                    .replace(at, at + random.nextInt(12), pieces.get(random.nextInt(pieces.size())))
                    .toString();
            try {
                READERS.get(run % READERS.size()).read(stream(damaged));
                for (Message message : Answers.received(stream(damaged)).messages()) {
                    assertThat(message.body()).isEqualTo("{}");
                    assertThat(message.receiptHandle()).isNotNull();
                }
            } catch (IOException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 1999);
    }

    @Test
    void deepNestingIsRefused() {
        for (String field : List.of("Messages", "Failed", "Attributes", "New")) {
            String answer = "{\"" + field + "\":" + "[".repeat(1 << 20);
            READERS.forEach(reader ->
                    assertThatThrownBy(() -> reader.read(stream(answer))).isInstanceOf(IOException.class));
        }
    }

    @Test
    void aRefusalQuotesNothingOfABody() {
        assertThatThrownBy(() -> Answers.received(stream("{\"Messages\":[{\"Body\":secret}]}")))
                .hasNoCause()
                .hasMessageNotContaining("secret");
    }

    @Test
    void aFullSizeBodyAndAttributesOfAnyCharactersArriveUnchanged() throws IOException {
        String body = anyText(new Random(2), 1 << 18);
        String value = anyText(new Random(3), 1000);
        var message = Map.of(
                "MessageId",
                "1",
                "ReceiptHandle",
                "r",
                "Body",
                body,
                "MD5OfBody",
                HexFormat.of().formatHex(Md5Utils.computeMD5Hash(body.getBytes(UTF_8))),
                "MessageAttributes",
                Map.of("a", Map.of("DataType", "String", "StringValue", value)));
        byte[] answer = new JsonMapper().writeValueAsBytes(Map.of("Messages", List.of(message)));

        Message read =
                Answers.received(new ByteArrayInputStream(answer)).messages().get(0);

        assertThat(read.body().equals(body)).isTrue();
        assertThat(read.messageAttributes().get("a").stringValue()).isEqualTo(value);
    }

    private static String anyText(Random random, int length) {
        var text = new StringBuilder();
        random.ints(0, 0x110000)
                .map(point -> point % 8 == 0 ? point / 8 % 0x80 : point)
                .filter(point -> point < 0xD800 || point > 0xDFFF)
                .limit(length)
                .forEach(text::appendCodePoint);
        return text.toString();
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
