package dev.plesio.server.sql.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LivenessFileTest {
    private static final long OWN = 1;
    private static final long CHILD = -2;

    /** Holds a lock until its input ends, and first says whether it sees the test's. */
    public static final class OtherNode {
        public static void main(String[] args) throws IOException {
            System.out.println(new LivenessFile(Path.of(args[0]), CHILD).isHeld(OWN));
            System.in.readAllBytes();
        }
    }

    @Test
    void lockEndsWithItsProcessAndOutlastsOtherNodesOfItsJvm(@TempDir Path folder) throws Exception {
        LivenessFile own = new LivenessFile(folder, OWN);
        new LivenessFile(folder, 3).release();
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherNode.class.getName(),
                        folder.toString())
                .start();
        try {
            assertThat(child.inputReader()
                            .lines()
                            .filter(line -> line.matches("true|false"))
                            .findFirst())
                    .contains("true");
            assertThat(own.isHeld(CHILD)).isTrue();
            assertThat(own.isHeld(3)).isFalse();

            child.destroyForcibly().waitFor();

            assertThat(own.isHeld(CHILD)).isFalse();
        } finally {
            child.destroyForcibly();
            own.release();
        }
    }
}
