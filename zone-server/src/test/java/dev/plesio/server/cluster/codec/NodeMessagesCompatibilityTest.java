package dev.plesio.server.cluster.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.cluster.codec.MessageFormat.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nodes with the same {@code ClusterFingerprint.PROTOCOL} join one cluster, so they must write the same bytes. */
class NodeMessagesCompatibilityTest {
    private static final Path BASELINE = Path.of(System.getProperty("plesio.root"), "compatibility/node-messages.txt");

    @Test
    void bytesChangeOnlyWithTheProtocol() throws IOException, ReflectiveOperationException {
        MessageFormat now = MessageFormat.ofThisCode();
        boolean records = Boolean.getBoolean("plesio.record");

        assertThat(problems(MessageFormat.parse(Files.readAllLines(BASELINE)), now, records))
                .isEmpty();

        if (records) {
            Files.write(BASELINE, now.lines());
        }
    }

    @Test
    void everySampleIsReadAsItWasWritten() throws ReflectiveOperationException {
        KryoCodec codec = new KryoCodec();

        assertThat(MessageFormat.ofThisCode().entries().stream()
                        .filter(entry -> !entry.id().startsWith("s"))
                        .flatMap(entry -> Stream.of(entry.bytes().split(" ", -1)))
                        .filter(hex -> !hex.equals("-"))
                        .map(HexFormat.of()::parseHex))
                .hasSizeGreaterThan(200)
                .allSatisfy(
                        bytes -> assertThat(codec.encode(codec.decode(bytes))).isEqualTo(bytes));
    }

    /** Before, it is protocol 1 with "20 Hit who,when 0102; 21 Miss who,when 0102; - Kind A,B -". */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            new type and constant | 1 | false | 20 Hit who,when 0102; 21 Miss who,when 0102; 22 Heal who 03; - Kind A,B,C - |
            new names             | 1 | false | 20 Strike id,when 0102; 21 Miss who,when 0102; - Sort A,B -                 |
            new field             | 1 | false | 20 Hit who,when,how 010203; 21 Miss who,when 0102; - Kind A,B -             | bytes of Hit
            the same, recording   | 1 | true  | 20 Hit who,when,how 010203; 21 Miss who,when 0102; - Kind A,B -             | bytes of Hit
            swapped fields        | 1 | true  | 20 Hit when,who 0102; 21 Miss who,when 0102; - Kind A,B -                   | members of Hit
            swapped types         | 1 | true  | 20 Miss who,when 0102; 21 Hit who,when 0102; - Kind A,B -                   | Hit no longer has the id 20
            removed type          | 1 | true  | 20 Hit who,when 0102; - Kind A,B -                                          | Miss no longer has the id 21
            inserted constant     | 1 | true  | 20 Hit who,when 0102; 21 Miss who,when 0102; - Kind A,C,B -                 | members of Kind
            removed constant      | 1 | true  | 20 Hit who,when 0102; 21 Miss who,when 0102; - Kind A -                     | members of Kind
            raised, not recorded  | 2 | false | 20 Hit who,when,how 010203                                                  | record.sh
            raised and recorded   | 2 | true  | 20 Hit who,when,how 010203                                                  |
            lowered               | 0 | true  | 20 Hit who,when 0102; 21 Miss who,when 0102; - Kind A,B -                   | never go down
            """)
    void checkTellsBreaksFromAdditions(String change, int protocol, boolean records, String after, String problem) {
        MessageFormat before = format(1, "20 Hit who,when 0102; 21 Miss who,when 0102; - Kind A,B -");

        List<String> found = problems(before, format(protocol, after), records);

        if (problem == null) {
            assertThat(found).isEmpty();
        } else {
            assertThat(found).first().asString().contains(problem);
        }
    }

    private static List<String> problems(MessageFormat recorded, MessageFormat now, boolean records) {
        if (now.protocol() < recorded.protocol()) {
            return List.of("ClusterFingerprint.PROTOCOL must never go down");
        }
        if (now.protocol() > recorded.protocol()) {
            return records ? List.of() : List.of("ClusterFingerprint.PROTOCOL was raised: run compatibility/record.sh");
        }
        return recorded.breaksIn(now).stream()
                .map(problem -> problem + ": undo that, or raise ClusterFingerprint.PROTOCOL")
                .toList();
    }

    private static MessageFormat format(int protocol, String entries) {
        return new MessageFormat(
                protocol, Stream.of(entries.split("; ", -1)).map(Entry::parse).toList());
    }
}
