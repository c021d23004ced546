package dev.plesio.server.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.server.settings.SettingsException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Checks the lists of other nodes that a gateway loop sends to real clients. */
class NodeListTest {
    private static final String A = "ws://a/play";
    private static final String B = "ws://b/play";

    private final LoopRig rig = new LoopRig();

    NodeListTest() throws SettingsException {}

    @Test
    void nothingIsSentWhereNodesHaveNoAddress() {
        setNodes();
        LoopRig.RigClient ann = rig.join("ann", LoopRig.CAVE);
        setNodes();

        assertThat(listsOf(ann)).isEmpty();
    }

    @Test
    void clientIsToldBeforeItEntersAndThenOnlyOfChanges() {
        setNodes(A);
        LoopRig.RigClient ann = rig.join("ann", LoopRig.CAVE);
        setNodes(A);
        setNodes(A, B);
        setNodes(A, B);

        assertThat(listsOf(ann)).containsExactly(List.of(A), List.of(B, A));
        assertThat(ann.frames.stream().takeWhile(frame -> !frame.hasEntered())).anyMatch(ServerFrame::hasNodes);
    }

    @Test
    void nodeThatIsCutOffStillNamesTheOthersForAWhile() {
        setNodes(A);
        LoopRig.RigClient ann = rig.join("ann", LoopRig.CAVE);
        setNodes();
        setNodes(B);
        rig.loop.setOtherNodes(List.of(B), rig.nowMs + NodeList.KEEP_MISSING_MS);
        rig.run(200);

        assertThat(listsOf(ann)).containsExactly(List.of(A), List.of(A), List.of(B, A), List.of(B));
    }

    @Test
    void clientsOfALargeClusterGetShortListsThatStartAtDifferentNodes() {
        setNodes(IntStream.range(0, 20).mapToObj(i -> "ws://n" + i + "/play").toArray(String[]::new));
        List<String> ann = listsOf(rig.join("ann", LoopRig.CAVE)).get(0);
        List<String> bob = listsOf(rig.join("bob", LoopRig.CAVE)).get(0);

        assertThat(ann).hasSize(8).doesNotHaveDuplicates();
        assertThat(bob.get(0)).isNotEqualTo(ann.get(0));
    }

    private void setNodes(String... urls) {
        rig.loop.setOtherNodes(List.of(urls), rig.nowMs);
        rig.run(200);
    }

    private static List<List<String>> listsOf(LoopRig.RigClient player) {
        return player.frames.stream()
                .filter(ServerFrame::hasNodes)
                .map(frame -> List.copyOf(frame.getNodes().getUrlsList()))
                .toList();
    }
}
