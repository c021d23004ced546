package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Maps that expand past a limit, read by a real process that has 256 MB and ends at once if that runs out. */
class MapsOnASmallHeapTest {
    record Bomb(String name, String refusal, Callable<String> text) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Bomb> bombs() {
        String chunk = "<chunk x='%d' y='%<d' width='1' height='1'>1</chunk>";
        return Stream.of(
                new Bomb(
                        "4 GB of gzip",
                        "too many cells",
                        () -> packed("gzip", gzip(1 << 20).repeat(4096))),
                new Bomb("empty gzip members", "the tile data", () -> packed("gzip", gzip(0).repeat(100_000))),
                new Bomb("300 MB of zlib", "too many cells", () -> packed("zlib", zlib(300))),
                // A header with a window of 128 MB, and then blocks that each repeat one byte 131,072 times.
                new Bomb(
                        "13 GB of zstd",
                        "too many cells",
                        () -> packed("zstd", "28b52ffd0088" + "02001001".repeat(100_000))),
                new Bomb(
                        "far chunks",
                        "spans 2000001 x 2000001 tiles",
                        () -> tmx("<layer><data encoding='csv'>" + chunk.formatted(0) + chunk.formatted(2_000_000)
                                        + "</data></layer>")
                                .replace("<map", "<map infinite='1'")),
                new Bomb("nesting", "nested over 64", () -> tmx("<group>".repeat(1_000_000))),
                new Bomb(
                        "entities",
                        "\"e12\" was referenced, but not declared",
                        () -> "<!DOCTYPE map [<!ENTITY e0 'ha'>"
                                + numbered(12, i -> "<!ENTITY e" + (i + 1) + " '" + ("&e" + i + ";").repeat(10) + "'>")
                                + "]>" + tmx("<layer name='&e12;'/>")),
                new Bomb(
                        "inherited properties",
                        "too many or too long",
                        () -> objects("<object template='rich.tx'/>".repeat(100_000))),
                new Bomb(
                        "one template by many paths",
                        "over 10000 tilesets and templates",
                        () -> objects(numbered(
                                1 << 14,
                                i -> "<object template='"
                                        + Integer.toBinaryString(i)
                                                .replace("0", "./")
                                                .replace("1", ".//") + "plain.tx'/>"))),
                new Bomb(
                        "near several limits at once",
                        "over 160 MB of memory",
                        () -> objects(("<object name='龍" + "x".repeat(110) + "'/>").repeat(490_000))),
                new Bomb(
                        "outlines of places",
                        "over 160 MB of memory",
                        () -> objects("<object name='a' width='1e6' height='1e6'><ellipse/></object>".repeat(10_000))),
                new Bomb(
                        "Moving AI header",
                        "spans 999999999 x 999999999 tiles",
                        () -> "height 999999999\nwidth 999999999\nmap\n"));
    }

    @ParameterizedTest
    @MethodSource("bombs")
    void mapIsRefusedWithItsCause(Bomb bomb, @TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("bomb"), bomb.text.call());
        Files.writeString(folder.resolve("plain.tx"), "<template><object/></template>");
        Files.writeString(
                folder.resolve("rich.tx"),
                "<template><object><properties>" + numbered(10_000, i -> "<property name='" + i + "' value='1'/>")
                        + "</properties></object></template>");

        try (ChildProcess map = new ChildProcess(folder, "map bomb", "-Xmx256m")) {
            assertThat(map.exitStatus()).as(map.err()).isEqualTo(Main.BAD_INPUT);
            assertThat(map.err()).contains("plesio: bomb", bomb.refusal);
        }
    }

    private static String tmx(String content) {
        return "<map width='4096' height='4096' tilewidth='10' tileheight='10'>" + content + "</map>";
    }

    private static String objects(String objects) {
        return tmx("<objectgroup>" + objects + "</objectgroup>");
    }

    private static String packed(String compression, String hex) {
        return tmx("<layer><data encoding='base64' compression='" + compression + "'>"
                + Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex)) + "</data></layer>");
    }

    private static String gzip(int zeros) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(new byte[zeros]);
        }
        return HexFormat.of().formatHex(bytes.toByteArray());
    }

    private static String zlib(int megabytes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(bytes)) {
            for (int i = 0; i < megabytes; i++) {
                out.write(new byte[1 << 20]);
            }
        }
        return HexFormat.of().formatHex(bytes.toByteArray());
    }

    private static String numbered(int count, IntFunction<String> each) {
        return IntStream.range(0, count).mapToObj(each).collect(Collectors.joining());
    }
}
