package dev.plesio.cli.cluster;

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
        assertThat(NodeJvm.options(own, false)).endsWith("-Xmx1g").doesNotContain("-XX:+UseParallelGC");
        assertThat(NodeJvm.options(List.of("-XX:+UseParallelGC"), false)).endsWith("-XX:+UseParallelGC");
    }

    @Test
    void nodeGetsTheLaunchersOptionsOnceWhetherOrNotItsParentHasThem() {
        List<String> usual = NodeJvm.options(List.of(), false);

        assertThat(usual).contains("-XX:+ExitOnOutOfMemoryError");
        assertThat(NodeJvm.options(usual, false)).isEqualTo(usual);
    }

    @Test
    void crowdedNodeKeepsTheCompilerAndTheCollectorThatTheUserChose() {
        List<String> chosen = List.of("-XX:TieredStopAtLevel=4", "-XX:+UseZGC", "-XX:ActiveProcessorCount=2");

        assertThat(NodeJvm.options(chosen, true))
                .endsWith(chosen.toArray(String[]::new))
                .doesNotContain("-XX:+UseSerialGC");
        assertThat(NodeJvm.options(NodeJvm.botOptions(), true))
                .contains("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1");
    }
}
