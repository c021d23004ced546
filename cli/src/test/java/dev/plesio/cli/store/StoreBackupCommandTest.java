package dev.plesio.cli.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.cli.TestStore;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreBackupCommandTest {
    @TempDir
    Path folder;

    @Test
    void theCopyOfAStoreInUseIsOnePrivateFileThatDataTakes() throws Exception {
        TestStore store = TestStore.Kind.SQLITE.in(folder);
        Path copy = folder.resolve("backups/Ann's 100%? #1");
        JsonNode report;
        try (Database database = store.open()) {
            StoreTransaction.Step wages = new StoreTransaction.OfStack(null, Owner.character(1), "gold", 7);
            database.execute(new Request.Transact(new StoreTransaction("key", 1, "wages", 0, List.of(wages)), null));

            report = store.run("backup", copy.toString(), "--json").json();
        }

        Path file = copy.resolve("store.db");
        assertThat(copy.toFile().list()).containsExactly("store.db");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(report.get("folder").asText()).isEqualTo(copy.toString());
        assertThat(report.get("bytes").asLong()).isEqualTo(Files.size(file));
        assertThat(new TestStore("--data", copy.toString()).run("check").out()).containsPattern("gold +7 +7 +0");
    }

    @Test
    void nothingIsOverwritten() throws Exception {
        TestStore store = TestStore.Kind.SQLITE.in(folder);
        store.open().close();
        Path log = Files.writeString(folder.resolve("store.db-wal"), "left over");

        assertThat(store.run("backup", store.value()).refusal()).contains("has a store.db already");
        assertThat(store.run("backup", folder.toString()).refusal()).contains("has a store.db-wal already");
        assertThat(store.run("backup", log.toString()).refusal()).contains("is a file");
        assertThat(log).hasContent("left over");
    }
}
