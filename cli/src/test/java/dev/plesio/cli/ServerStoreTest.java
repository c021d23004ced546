package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.cli.cluster.ScratchFolder;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a real node's process does and says when its store goes wrong. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "sends POSIX signals")
class ServerStoreTest {
    @Test
    void nodeRestartsAfterLostCommitsAndFailsOnADeletedStore(@TempDir Path folder) throws Exception {
        TestStore store = TestStore.Kind.SQLITE.in(folder);
        try (ChildProcess server = new ChildProcess(
                folder, "server --port=0 --admin-port=0 --cluster-port=0 --set=world.size=256 --json")) {
            server.runUntil("it is ready", () -> server.out().endsWith("\n"));
            assertThat(server.json().at("/store/location").asText())
                    .isEqualTo("SQLite in " + Path.of(store.value()).toRealPath());
            assertThat(server.json().at("/store/new").asBoolean()).isTrue();
            URI ready = URI.create(server.json().get("admin_url").asText() + "/ready");

            store.tamper("DELETE FROM commit_counts");
            server.runUntil("it restarts", () -> server.err().contains("this node restarts"));
            server.runUntil("it is ready on the same port", () -> statusOf(ready) == 200);
            assertThat(server.err()).contains("has lost commits that it had confirmed");

            ScratchFolder.remove(Path.of(store.value()).toFile());
            server.runUntil("it is not ready", () -> statusOf(ready) == 503);
            server.signal("TERM");

            assertThat(server.exitStatus()).isEqualTo(Main.FAILED);
            assertThat(server.err()).contains("store.db has been deleted", "not everything is saved");
        }
    }

    /** Zero while nothing listens. */
    private static int statusOf(URI url) {
        try {
            return ((HttpURLConnection) url.toURL().openConnection()).getResponseCode();
        } catch (IOException closed) {
            return 0;
        }
    }
}
