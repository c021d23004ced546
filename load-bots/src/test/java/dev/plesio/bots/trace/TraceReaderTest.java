package dev.plesio.bots.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.plesio.protocol.terrain.Vec3;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceReaderTest {
    private static final String HEADER = "t,id,x,y\n";
    private static final String ROWS = "10.5,Zoë,1.125,-2\n10,b,3,4\n12,Zoë,5.123456789,6\n";
    private static final String PLAIN = HEADER + ROWS;
    private static final List<Sample> EXPECTED = List.of(
            new Sample("Zoë", 0.5, Vec3.of(1.125, -2)),
            new Sample("Zoë", 2, Vec3.of(5.123456789, 6)),
            new Sample("b", 0, Vec3.of(3, 4)));

    private record Sample(String id, double timeS, Vec3 position) {}

    @TempDir
    Path folder;

    static Stream<Arguments> spellings() {
        String semicolons = PLAIN.replace(',', ';');
        return Stream.of(
                arguments("plain", PLAIN),
                arguments("no last line end", PLAIN.strip()),
                arguments("CRLF", PLAIN.replace("\n", "\r\n")),
                arguments("CR", PLAIN.replace('\n', '\r')),
                arguments("semicolons", semicolons),
                arguments("decimal commas", semicolons.replace('.', ',')),
                arguments("quoted decimal commas", PLAIN.replaceAll("(\\d+)\\.(\\d+)", "\"$1,$2\"")),
                arguments("tabs", PLAIN.replace(',', '\t')),
                arguments(
                        "tabs and an empty column",
                        PLAIN.replaceAll("(?m)^", ",").replace(',', '\t')),
                arguments("sep line", "sep=;\n" + semicolons),
                arguments("unusual sep line", "sep=:\n" + PLAIN.replace(',', ':')),
                arguments("column order", PLAIN.replaceAll("(.*),(.*),(.*),(.*)", "$4,$2,$1,$3")),
                arguments("letter case", "T,Id,X,Y\n" + ROWS),
                arguments("units", "t (s),id,x [m],y(m)\n" + ROWS),
                arguments("blank rows", "\n" + PLAIN.replace("\n", "\n\n,,,\n  \n")),
                arguments("title rows", "\"Run 3; x, y\nt,in seconds,,\n" + PLAIN),
                arguments("quotes", PLAIN.replaceAll("[^,\n]+", "\"$0\"")),
                arguments("padded quotes", semicolons.replaceAll("[^;\n]+", " \"$0\" ")),
                arguments("padding", PLAIN.replace(",", "\u00a0, ")),
                arguments("extra column", PLAIN.replace("\n", ",note\n").replace("4,note", "4,\"a,\nb\"")),
                arguments("trailing separators", HEADER + ROWS.replace("\n", ",,\n")),
                arguments(
                        "exponents and minus signs",
                        PLAIN.replace("1.125", "1125E-3").replace("-2", "\u22122")),
                arguments("joined with itself", PLAIN + "\ufeff" + PLAIN),
                arguments("out of time order", HEADER + "12,Zoë,5.123456789,6\n10,b,3,4\n10.5,Zoë,1.125,-2\n"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("spellings")
    void everySpellingReadsTheSame(String name, String text) throws Exception {
        Trace trace = read(text);

        assertThat(samples(trace)).as(name).isEqualTo(EXPECTED);
        assertThat(trace.durationS()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void unicodeReadsTheSameWithAByteOrderMark(String name) throws Exception {
        for (String text : List.of(PLAIN, PLAIN.replace("\n", "\r\n"))) {
            assertThat(samples(TraceReader.read(write("\ufeff" + text, Charset.forName(name)))))
                    .isEqualTo(EXPECTED);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16WithoutAByteOrderMarkIsNamed(String name) throws IOException {
        assertRefused(write(PLAIN, Charset.forName(name)), "UTF-16 without a byte order mark");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Zoë", "José", "Straße", "l’été"})
    void idWithoutAByteOrderMarkReadsFromUtf8AndFromWindows1252(String id) throws Exception {
        for (Charset charset : List.of(UTF_8, Charset.forName("windows-1252"))) {
            assertThat(samples(TraceReader.read(write(HEADER + "0," + id + ",1\u00a0234,2\n", charset))))
                    .containsExactly(new Sample(id, 0, Vec3.of(1234, 2)));
        }
    }

    @Test
    void heightIsReadWhenItHasAColumn() throws Exception {
        assertThat(samples(read("z,t,id,x,y\n7.5,-3,a,1,2\n")))
                .containsExactly(new Sample("a", 0, new Vec3(1, 2, 7.5)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t,id,x,y\n0,a,1.234,2", "t;id;x;y\n0;a;1,234;2", "t;id;x;y\n0;a;1.234;2\n0.5;a;1;2"})
    void threeDecimalsAreNotThousandsWhenTheFileSaysSo(String text) throws Exception {
        assertThat(read(text).movers().get(0).position(0).x()).isEqualTo(1.234);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,234.5", "1.234,5", "1 234,5", "1\u202f234,5", "1'234.5"})
    void thousandsAreReadWhereTheyCannotBeMistaken(String x) throws Exception {
        assertThat(read("t;id;x;y\n0;a;" + x + ";1 000").movers().get(0).position(0))
                .isEqualTo(Vec3.of(1234.5, 1000));
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("", "the file is empty"),
                arguments(ROWS, "there is no header"),
                arguments("\n".repeat(TraceReader.MAX_HEADER_LINE) + PLAIN, "no header in the first 100 lines"),
                arguments(HEADER + ",,,\n", "line 1: there are no rows"),
                arguments("Run\ntime;id;x;y\n", "line 2: the header \"time, id, x, y\" lacks t."),
                arguments("t,id,x,y,X\n", "line 1: two columns are called x"),
                arguments("t (ms),id,x,y\n", "line 1: the column \"t (ms)\" must be in s"),
                arguments(HEADER + "0,a,NaN,2", "line 2: x is \"NaN\""),
                arguments(HEADER + "\r\n\r\n0,a,1,Infinity", "line 4: y is \"Infinity\""),
                arguments(HEADER + "0,a,1e999,2", "line 2: x is \"1e999\", which is over"),
                arguments(HEADER + "1700000000000,a,1,2", "line 2: t is \"1700000000000\", which is over"),
                arguments("t,id,x,y,note\n0,a,1,2,\"a\nb\"\n5f,a,1,2", "line 4: t is \"5f\""),
                arguments(HEADER + "0,a,1", "line 2: y is missing in \"0,a,1\""),
                arguments(HEADER + "0,,1,2", "line 2: id is missing"),
                arguments("t,id,x,y,z\n0,a,1,2,", "line 2: z is missing"),
                arguments(HEADER + "0,a,1,5,2", "line 2: the row has 5 cells and the header 4"),
                arguments("t,id,x,y,\n0,a,1,5,2,", "line 2: the row has 6 cells and the header 5"),
                arguments(HEADER + "0,a,\"1,234\",2", "line 2: \"1,234\" could be a decimal or 1234"),
                arguments("t;id;x;y\n0;a;1.234;2", "line 2: \"1.234\" could be a decimal or 1234"),
                arguments(
                        "t;id;x;y\n0,5;a;1;2\n1;a;1.234;2",
                        "line 3: \"1.234\" has another mark than \"0,5\" on line 2"),
                arguments("t;id;x;y\n0;a;1.23,5;2", "line 2: x is \"1.23,5\""),
                arguments(
                        HEADER + "1,a,1,2\n0,a,0,0\n1,a,1,3",
                        "line 4: id \"a\" is in another place at t = 1.0 on line 2"),
                arguments(PLAIN + "0,\"a,1,2\n1,a,1,2\n", "line 5: a quote (\") is not closed"),
                arguments(HEADER + "0,\"a,1,2\n1,a\",1,2\n", "line 2: id \"a,1,2?1,a\" has a line break"),
                arguments("PK\3\4\24\0\0\0", "this is a workbook"),
                arguments(PLAIN + "\0\0", "this is not text"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void faultIsNamedWithItsPlace(String text, String message) throws IOException {
        assertRefused(write(text, UTF_8), message);
    }

    @Test
    void damagedCharactersDoNotMergeIds() throws IOException {
        assertRefused(write("\u00ef\u00bb\u00bf" + PLAIN, ISO_8859_1), "line 2: a character is damaged");
    }

    @Test
    void pathThatIsNoFileIsRefused() {
        assertRefused(folder.resolve("absent.csv"), "no such file");
        assertRefused(folder, "this is a folder");
    }

    @Test
    void eachLimitIsEnforced() throws IOException {
        String movers = IntStream.rangeClosed(0, TraceReader.MAX_MOVERS)
                .mapToObj(id -> "0," + id + ",1,2\n")
                .collect(Collectors.joining());
        Path huge = folder.resolve("huge.csv");
        try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
            sparse.setLength(TraceReader.MAX_FILE_BYTES + 1L);
        }

        assertRefused(huge, "over 64 MiB");
        assertRefused(write(HEADER + movers, UTF_8), "line 10002: id \"10000\" makes over 10000 movers");
        assertRefused(write(HEADER + "1".repeat(TraceReader.MAX_LINE_CHARS + 1), UTF_8), "line 2: the line is over");
        assertRefused(write(PLAIN + "\n".repeat(TraceReader.MAX_ROWS), UTF_8), "over 2000000 rows");
    }

    private static void assertRefused(Path file, String message) {
        assertThatThrownBy(() -> TraceReader.read(file))
                .isInstanceOf(TraceException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(message);
    }

    private Trace read(String text) throws IOException, TraceException {
        return TraceReader.read(write(text, UTF_8));
    }

    private Path write(String text, Charset charset) throws IOException {
        return Files.writeString(folder.resolve("trace.csv"), text, charset);
    }

    private static List<Sample> samples(Trace trace) {
        List<Sample> samples = new ArrayList<>();
        for (Mover mover : trace.movers()) {
            for (int i = 0; i < mover.size(); i++) {
                samples.add(new Sample(mover.id(), mover.timeS(i), mover.position(i)));
            }
        }
        return samples;
    }
}
