package dev.queueworkers.dispatcher;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/** What SQS asks of a message. It may answer one bad entry by refusing the whole batch, so none must reach it. */
final class MessageRules {
    static final int MAX_ATTRIBUTES = 10;

    private static final Pattern ID = Pattern.compile("[!-~]{1,128}");
    private static final Pattern ATTRIBUTE_NAME =
            Pattern.compile("(?i)(?=.{1,256}$)(?!aws\\.|amazon\\.)[\\w-]+(\\.[\\w-]+)*");
    private static final Pattern ATTRIBUTE_TYPE = Pattern.compile("(?=.{1,256}$)(String|Number|Binary)(\\..+)?");
    private static final int MAX_DIGITS = 38;
    private static final BigDecimal LARGEST = new BigDecimal("1e126");
    private static final BigDecimal SMALLEST = new BigDecimal("1e-128");

    private static final int MAX_SHOWN = 200;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

    private MessageRules() {}

    static void check(Message message, boolean fifo) {
        checkText("the body", message.body());
        require(message.attributes().size() <= MAX_ATTRIBUTES, "a message has at most 10 attributes");
        message.attributes().forEach(MessageRules::checkAttribute);
        String group = message.groupId();
        require(group != null || !fifo, "a message for a FIFO queue needs a group id");
        require(group == null || ID.matcher(group).matches(), "a group id is 1 to 128 ASCII characters, with no space");
        String id = requireNonNullElse(message.deduplicationId(), "");
        require(id.isEmpty() || fifo, "only a FIFO queue takes a deduplication id");
        require(
                id.isEmpty() || ID.matcher(id).matches(),
                "a deduplication id is 1 to 128 ASCII characters, with no space");
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    /** A bad name as an error may quote it: short, and on one line. */
    static String shown(String text) {
        String start = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
        return UNPRINTABLE.matcher(start).replaceAll("?");
    }

    private static void checkAttribute(String name, MessageAttributeValue value) {
        if (!ATTRIBUTE_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("SQS does not allow the attribute name " + shown(name));
        }
        String what = "the attribute " + name;
        String type = requireNonNullElse(value.dataType(), "");
        require(ATTRIBUTE_TYPE.matcher(type).matches(), what + " must be of type String, Number or Binary");
        checkText("the type of " + what, type);
        require(value.binaryValue() == null || value.stringValue() == null, what + " has two values");
        if (type.startsWith("Binary")) {
            require(
                    value.binaryValue() != null
                            && value.binaryValue().asByteBuffer().hasRemaining(),
                    what + " is empty");
            return;
        }
        checkText(what, requireNonNullElse(value.stringValue(), ""));
        require(!type.startsWith("Number") || isNumber(value.stringValue()), what + " is not a number that SQS takes");
    }

    private static boolean isNumber(String text) {
        if (text.length() > 256) {
            return false;
        }
        try {
            BigDecimal size = new BigDecimal(text).abs().stripTrailingZeros();
            return size.signum() == 0
                    || (size.precision() <= MAX_DIGITS
                            && size.compareTo(SMALLEST) >= 0
                            && size.compareTo(LARGEST) <= 0);
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static void checkText(String what, String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException(what + " is empty");
        }
        int plain = 0;
        while (plain < text.length() && text.charAt(plain) >= 0x20 && text.charAt(plain) < 0xD800) {
            plain++;
        }
        for (int i = plain; i < text.length(); ) {
            int c = text.codePointAt(i);
            boolean allowed = c < 0x20
                    ? c == '\t' || c == '\n' || c == '\r'
                    : c < 0xD800 || (c >= 0xE000 && c != 0xFFFE && c != 0xFFFF);
            if (!allowed) {
                throw new IllegalArgumentException("%s holds U+%04X, which SQS does not allow".formatted(what, c));
            }
            i += Character.charCount(c);
        }
    }
}
