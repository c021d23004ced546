package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.layer;
import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmj;
import static dev.plesio.server.maps.MapTexts.tmx;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.github.luben.zstd.Zstd;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.wire.WelcomeCodec;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** An input is a map, and after each {@code ~} one of the files that it may name. */
class MapFuzzTest {
    private static final List<String> FILES = List.of("map", "s", "t");

    /** In a jar, no path that the fuzzer makes up leads to a file of this machine. */
    private static FileSystem jar;

    @BeforeAll
    static void openJar(@TempDir Path folder) throws IOException {
        jar = FileSystems.newFileSystem(folder.resolve("maps.jar"), Map.of("create", true, "noCompression", true));
    }

    @AfterAll
    static void closeJar() throws IOException {
        jar.close();
    }

    static Stream<byte[]> seeds() {
        String shapes = objects(
                "collision",
                "<object x='1' y='2' width='15' height='9' rotation='30'><ellipse/></object>"
                        + "<object name='spawn' x='5' y='5'><polygon points='0,0 20,0 9,9'/></object>"
                        + "<object template='t' x='20' y='20'/>");
        String linked = "~<tileset tilewidth='10' tileheight='10' objectalignment='top'><tile id='0' type='rock'>"
                + "<properties><property name='collides' value='true'/></properties>"
                + "<objectgroup><object width='3' height='3'/></objectgroup></tile></tileset>"
                + "~<template><tileset firstgid='1' source='s'/><object name='den' gid='1'/></template>";
        String content = "<tileset firstgid='1' source='s'/><group offsetx='3'>"
                + layer("ground", "1,0,2,0,0,0,0,1,0,0,0,2147483649") + shapes + "</group>";
        String zstd = Base64.getEncoder().encodeToString(Zstd.compress(new byte[48]));
        return Stream.of(
                        "type octile\nheight 2\nwidth 3\nmap\n.@.\nT..\n",
                        "<?xml version='1.0' encoding='UTF-8'?><!DOCTYPE map>" + tmx(content) + linked,
                        tmx(content).replace("'orthogonal'", "'isometric'") + linked,
                        tmx(content).replace("'orthogonal'", "'hexagonal' hexsidelength='4' staggeraxis='x'") + linked,
                        tmx(shapes
                                                + "<layer><data><chunk x='-2' y='0' width='1' height='1'><tile gid='1'/></chunk></data></layer>")
                                        .replace("'orthogonal'", "'staggered' staggerindex='even' infinite='1'")
                                + linked,
                        "{'maps':[{'fileName':'s','x':-35,'y':10}],'patterns':[{'regexp':'(1?)(t)x','multiplierX':40}]}~"
                                + tmx(
                                        "<tileset firstgid='1' tilewidth='25' tileheight='30'><tileoffset x='3'/></tileset>"
                                                + layer("collision", "0,0,0,0,0,1,0,0,0,0,0,0")
                                                + layer("start", "1,".repeat(12))
                                                + objects(
                                                        "collision",
                                                        "<object><polyline points='0,0 30,9'/></object>"
                                                                + "<object name='a' width='9' height='20'><capsule/></object>")),
                        tmx("<layer><data encoding='base64' compression='zstd'>" + zstd + "</data></layer>"),
                        tmj(
                                "{'name':'collision','type':'tilelayer','data':[1,0,0,0,0,0,0,0,0,0,2.0,0]},"
                                        + "{'type':'objectgroup','objects':[{'name':'a','x':1,'polygon':[{'x':1,'y':2}],"
                                        + "'properties':[{'name':'p','type':'class','value':{'q':[1],'r':true}}]}]}",
                                "{'firstgid':1,'tileproperties':{'0':{'collides':true}},'tiles':{'1':{'type':'x'}}}"))
                .map(text -> text.replace('\'', '"').getBytes(ISO_8859_1));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "2m")
    void mapIsRefusedByNameOrCanBeSentToAClient(byte[] input) throws IOException {
        String[] texts = new String(input, ISO_8859_1).split("~", FILES.size());
        for (int i = 0; i < FILES.size(); i++) {
            Files.writeString(jar.getPath(FILES.get(i)), i < texts.length ? texts[i] : "", ISO_8859_1);
        }
        WorldMap map;
        try {
            map = MapReader.read(jar.getPath("map"), MapOptions.DEFAULTS);
        } catch (MapException refusal) {
            assertThat(refusal.getMessage()).contains(": ").doesNotContainPattern("\\p{Cntrl}");
            return;
        }
        Terrain sent = WelcomeCodec.read(WelcomeCodec.write(map.terrain()));
        assertThat(sent.blockedBits()).isEqualTo(map.terrain().blockedBits());
        assertThat(map.places())
                .allMatch(place ->
                        Double.isFinite(place.centre().x() + place.centre().y()));
    }
}
