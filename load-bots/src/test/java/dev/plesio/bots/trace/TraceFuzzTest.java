package dev.plesio.bots.trace;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

class TraceFuzzTest {
    @TempDir
    static Path folder;

    static Stream<byte[]> seeds() {
        return Stream.of(
                "t,id,x,y\n0,ann,1,2\n0.5,ann,1.5,2e1\n0,bob,-3,4\n".getBytes(UTF_8),
                "\ufeffsep=;\r\nWalks\r\n# ID;t (s);x [m];Y;z;note\r\n\"a;b\";0,5;1.234,5;1 234;0;\"x\"\"\ny\"\r\n;;;\r\n"
                        .getBytes(UTF_8),
                "t\tid\tx\ty\n1\té\t1,234.5\t2\n1\té\t1,234.5\t2\n".getBytes(UTF_16));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "2m")
    void traceIsRefusedByNameOrHasRisingTimesAndPlacesInReach(byte[] input) throws IOException {
        Path file = Files.write(folder.resolve("walks.csv"), input);
        Trace trace;
        try {
            trace = TraceReader.read(file);
        } catch (TraceException refusal) {
            assertThat(refusal.getMessage()).startsWith(file.toString()).doesNotContainPattern("\\p{Cntrl}");
            return;
        }
        assertThat(trace.movers()).anyMatch(mover -> mover.timeS(0) == 0);
        for (Mover mover : trace.movers()) {
            for (int i = 0; i < mover.size(); i++) {
                Vec3 at = mover.position(i);
                assertThat(Math.max(Math.abs(at.x()), Math.max(Math.abs(at.y()), Math.abs(at.z()))))
                        .isLessThanOrEqualTo(Terrain.MAX_REACH_M);
                assertThat(mover.timeS(i)).isFinite().isGreaterThan(i == 0 ? -1 : mover.timeS(i - 1));
            }
        }
    }
}
