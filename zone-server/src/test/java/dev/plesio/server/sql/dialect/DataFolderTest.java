package dev.plesio.server.sql.dialect;

import static dev.plesio.server.sql.OnBothStores.ANN;
import static dev.plesio.server.sql.OnBothStores.pay;
import static dev.plesio.server.sql.OnBothStores.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.Batch;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.StoreRig;
import dev.plesio.server.sql.inventory.LedgerAudit;
import dev.plesio.server.sql.inventory.LedgerAuditor;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators do to the folder of a SQLite store. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "deletes open files, and sets POSIX permissions")
class DataFolderTest {
    private static final Request WAGES = transaction("wages", 1, null, pay(null, ANN, 7));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"store.db", "store.db-wal", "store.db-shm"})
    void nothingIsConfirmedOnceAFileHasBeenDeletedOrReplaced(String name) throws Exception {
        try (StoreRig storeRig = StoreRig.Kind.SQLITE.in(folder)) {
            Database store = storeRig.open();
            Path file = Path.of(storeRig.address(), name);

            Files.delete(file);
            assertThat(store.execute(WAGES)).isEqualTo(new Result.Unavailable());
            Files.createFile(file);

            assertThatThrownBy(() -> store.write(session -> true)).hasMessageContainingAll(name, "deleted");
        }
    }

    @Test
    void commitDuringWhichTheFolderIsMovedIsConfirmedOnlyOnceItIsBack() throws Exception {
        try (StoreRig storeRig = StoreRig.Kind.SQLITE.in(folder)) {
            Database store = storeRig.open();
            File data = new File(storeRig.address());
            File moved = folder.resolve("moved").toFile();

            assertThatThrownBy(() -> store.write(
                            session -> Batch.run(session, WAGES) instanceof Result.Committed && data.renameTo(moved)))
                    .hasMessageContaining("moved or replaced");
            assertThat(moved.renameTo(data)).isTrue();

            assertThat(store.execute(WAGES)).isInstanceOf(Result.Committed.class);
        }
    }

    /** Root may write there all the same, but any file that is made or removed changes the folder's time. */
    @ParameterizedTest
    @ValueSource(strings = {"store.db", "store.db store.db-wal", "store.db store.db-wal store.db-shm"})
    void commandsReadAStoppedOrCrashedStoreInAReadOnlyFolderAndLeaveNothing(String names) throws Exception {
        List<String> files = List.of(names.split(" ", -1));
        Path copy = Files.createDirectory(folder.resolve("copy?"));
        try (StoreRig storeRig = StoreRig.Kind.SQLITE.in(folder)) {
            storeRig.open().execute(WAGES);
            if (files.size() == 1) {
                storeRig.close();
            }
            for (String name : files) {
                Files.copy(Path.of(storeRig.address(), name), copy.resolve(name));
                Files.setPosixFilePermissions(copy.resolve(name), PosixFilePermissions.fromString("r--r--r--"));
            }
        }
        Files.setLastModifiedTime(copy, FileTime.fromMillis(0));
        Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("r-xr-xr-x"));

        assertThat(Inspection.check(in(copy)).stacks().get("gold").held()).isEqualTo(7);
        Inspection.backUp(in(copy), folder.resolve("backup"));

        assertThat(Inspection.check(in(folder.resolve("backup"))).transactions())
                .isOne();
        assertThat(copy.toFile().list()).containsExactlyInAnyOrderElementsOf(files);
        assertThat(Files.getLastModifiedTime(copy).toMillis()).isZero();
    }

    @Test
    void readingIsRepeatedIfANodeStartsMeanwhile() throws Exception {
        try (StoreRig storeRig = StoreRig.Kind.SQLITE.in(folder)) {
            storeRig.open().close();
            StoreSettings settings = storeRig.settings();
            List<Database> started = new ArrayList<>();

            LedgerAudit audit = SqliteReader.read(settings.data(), store -> {
                if (started.isEmpty()) {
                    started.add(Database.open(settings));
                    started.get(0).execute(WAGES);
                }
                return store.quickRead(LedgerAuditor::run);
            });
            started.forEach(Database::close);

            assertThat(audit.transactions()).isOne();
        }
    }

    private static StoreSettings in(Path data) {
        return new StoreSettings("", "", "", data, 1, new StoreSettings.Previous("", 0));
    }
}
