package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Plesio keeps every border, and every border catches a class that is planted in the package that it guards. */
class BordersTest {
    static final List<Breach> BREACHES = """
            PROTOCOL_KNOWS_NO_OTHER_MODULE   | protocol.wire        | dev.plesio.client.Login.guest("ann")
            CLIENT_KNOWS_ONLY_THE_PROTOCOL   | client               | new dev.plesio.server.core.runtime.Counters()
            BOTS_KNOW_NO_SERVER              | bots.measure         | new dev.plesio.server.core.runtime.Counters()
            SERVER_KNOWS_NO_CLIENT           | server.node          | dev.plesio.client.Login.guest("ann")
            EXAMPLES_USE_ONLY_THE_PUBLIC_API | examples.arena       | new dev.plesio.server.core.runtime.Counters()
            CORE_KNOWS_NO_ADAPTER            | server.core.zone     | dev.plesio.server.gateway.Gateway.class
            CLI_STAYS_OUT_OF_THE_SERVER      | cli                  | new dev.plesio.server.core.runtime.Counters()
            PEKKO_AND_KRYO_STAY_IN_CLUSTER   | protocol.motion      | org.apache.pekko.Done.getInstance()
            PEKKO_AND_KRYO_STAY_IN_CLUSTER   | server.core.zone     | org.apache.pekko.Done.getInstance()
            PEKKO_AND_KRYO_STAY_IN_CLUSTER   | server.gateway       | new com.esotericsoftware.kryo.Kryo()
            NETTY_STAYS_AT_THE_SOCKETS       | protocol.wire        | io.netty.buffer.Unpooled.buffer()
            NETTY_STAYS_AT_THE_SOCKETS       | server.core.interest | io.netty.buffer.Unpooled.buffer()
            CORE_DOES_NO_IO                  | protocol.terrain     | java.nio.file.Files.size(null)
            CORE_DOES_NO_IO                  | server.core.session  | new java.net.Socket()
            CORE_DOES_NO_IO                  | server.core.zone     | System.out.printf("")
            CORE_STARTS_NO_THREAD            | server.core.zone     | new Thread()
            CORE_STARTS_NO_THREAD            | server.core.interest | java.util.List.of().parallelStream()
            CORE_STARTS_NO_THREAD            | server.core.session  | java.util.concurrent.ForkJoinPool.commonPool()
            CORE_READS_NO_CLOCK              | server.core.zone     | System.currentTimeMillis()
            CORE_READS_NO_CLOCK              | server.core.interest | (java.util.function.LongSupplier) System::nanoTime
            CORE_READS_NO_CLOCK              | server.core.session  | java.time.Instant.now()
            CORE_USES_NO_UNSEEDED_RANDOMNESS | server.core.zone     | new java.util.SplittableRandom()
            CORE_USES_NO_UNSEEDED_RANDOMNESS | server.core.interest | Math.random()
            CORE_USES_NO_UNSEEDED_RANDOMNESS | server.core.session  | java.util.UUID.randomUUID()
            CORE_USES_NO_UNSEEDED_RANDOMNESS | protocol.terrain     | java.util.concurrent.ThreadLocalRandom.current()
            STREAMS_KNOW_NO_PAYLOAD          | server.core.reliable | dev.plesio.server.core.entity.Ghost.class
            ZONE_MEETS_OTHERS_BY_MESSAGE     | server.core.zone     | dev.plesio.server.core.player.PlayerActor.class
            PLAYER_MEETS_OTHERS_BY_MESSAGE   | server.core.player   | dev.plesio.server.core.zone.ZoneActor.class
            SESSION_MEETS_ACTORS_BY_MESSAGE  | server.core.session  | dev.plesio.server.core.zone.ZoneActor.class
            SHARED_CODE_KNOWS_NO_ACTOR       | server.core.entity   | dev.plesio.server.core.zone.ZoneActor.class
            CLIENT_INTERNALS_STAY_INSIDE     | bots.bot             | dev.plesio.client.internal.net.Connection.class
            """.lines()
            .map(line -> line.split(" *\\| *", -1))
            .map(cells -> new Breach(Border.valueOf(cells[0]), cells[1], cells[2]))
            .toList();

    private static JavaClasses plesio;
    private static JavaClasses planted;

    record Breach(Border border, String place, String expression) {
        String className() {
            return "Breach" + BREACHES.indexOf(this);
        }

        String source() {
            return "package dev.plesio.%s; class %s { Object breach() throws Exception { return %s; } }"
                    .formatted(place, className(), expression);
        }
    }

    @BeforeAll
    static void importClasses(@TempDir Path folder) throws IOException {
        plesio = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("dev.plesio");

        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", folder.toString()));
        for (Breach breach : BREACHES) {
            Path file = folder.resolve(breach.className() + ".java");
            arguments.add(Files.writeString(file, breach.source()).toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        planted = new ClassFileImporter().importPath(folder);
    }

    @ParameterizedTest
    @EnumSource
    void plesioKeepsTheBorder(Border border) {
        border.rule().check(plesio);
    }

    @ParameterizedTest
    @FieldSource("BREACHES")
    void breachIsCaught(Breach breach) {
        assertThat(plesio.containPackage("dev.plesio." + breach.place))
                .as("the package exists")
                .isTrue();
        assertThat(breach.border.rule().evaluate(planted).getFailureReport().getDetails())
                .anyMatch(violation -> violation.contains(breach.className() + ".breach()"));
    }

    @Test
    void everyBorderIsShownAbleToFail() {
        assertThat(BREACHES).extracting(Breach::border).contains(Border.values());
    }
}
