package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeJvmTest {
    @Test
    void nodeGetsTheUsersOptionsAndNotThoseForBots() {
        List<String> own = new ArrayList<>(NodeJvm.botOptions());
        own.add("-Xmx1g");

        assertThat(own).contains("-XX:+UseParallelGC");
        assertThat(NodeJvm.options(own, false)).containsExactly("-Xmx1g");
        assertThat(NodeJvm.options(List.of("-XX:+UseParallelGC"), false)).containsExactly("-XX:+UseParallelGC");
    }

    @Test
    void crowdedNodeKeepsTheCompilerAndTheCollectorThatTheUserChose() {
        List<String> chosen = List.of("-XX:TieredStopAtLevel=4", "-XX:+UseZGC");

        assertThat(NodeJvm.options(chosen, true)).isEqualTo(chosen);
        assertThat(NodeJvm.options(NodeJvm.botOptions(), true))
                .containsExactly("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    }
}
