package dev.plesio.bots.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.bots.cluster.ClusterException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteLockTest {
    private static final String WRITE = "INSERT INTO things VALUES (1)";

    @TempDir
    Path folder;

    @Test
    void nobodyCanWriteWhileTheStoreIsLocked() throws Exception {
        try (Connection node = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("store.db"));
                Statement statement = node.createStatement()) {
            statement.executeUpdate("PRAGMA journal_mode = WAL; PRAGMA busy_timeout = 0; CREATE TABLE things (id)");

            Database.sqlite(folder)
                    .makeUnavailable(
                            Duration.ZERO,
                            () -> assertThatThrownBy(() -> statement.executeUpdate(WRITE))
                                    .hasMessageContaining("SQLITE_BUSY"));

            assertThat(statement.executeUpdate(WRITE)).isOne();
        }
    }

    @Test
    void storeThatIsNotThereIsNotMade() {
        assertThatThrownBy(() -> Database.sqlite(folder).makeUnavailable(Duration.ZERO, () -> {}))
                .isInstanceOf(ClusterException.class)
                .hasMessageStartingWith("cannot lock the store in " + folder);
        assertThat(folder).isEmptyDirectory();
    }
}
