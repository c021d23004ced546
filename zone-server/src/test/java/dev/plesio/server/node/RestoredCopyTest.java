package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.Inspection;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoredCopyTest {
    @Test
    void nodeOnABackupCannotJoinTheClusterThatItWasTakenFrom(@TempDir Path folder) throws Exception {
        Path live = folder.resolve("live");
        Path backup = folder.resolve("backup");
        try (Node first = Nodes.start("store.data=" + live)) {
            Inspection.backUp(new StoreSettings("", "", "", live, 1, new StoreSettings.Previous("", 0)), backup);

            try (Node second = Nodes.bind(
                    "store.data=" + backup, "cluster.join=" + first.clusterAddress(), "cluster.allowed-pause=1s")) {
                assertThatThrownBy(second::join).hasMessageContainingAll("cannot join", "restored backup");
            }
            assertThat(first.status().ready()).isTrue();
        }
    }
}
