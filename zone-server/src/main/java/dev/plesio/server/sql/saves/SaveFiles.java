package dev.plesio.server.sql.saves;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.saves.v1.Pending;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.DataFolder;
import dev.plesio.server.sql.fencing.WriteGuard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.bouncycastle.jcajce.provider.digest.SHA256;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files in {@code store.data} that hold the final saves of nodes that stopped while the database was unavailable.
 */
public record SaveFiles(Path folder, Database database) {
    private static final Logger LOG = LoggerFactory.getLogger(SaveFiles.class);
    private static final String SUFFIX = ".saves";

    public SaveFiles {
        folder = folder.toAbsolutePath();
    }

    /** Returns the new file once it is whole and on disk. */
    public Path keep(List<Request.FinalSave> saves) throws IOException, SQLException {
        Pending.SaveFile.Builder contents = Pending.SaveFile.newBuilder()
                .setStore(fingerprint())
                .setNode(database.guard().node())
                .putAllCommits(database.guard().confirmed());
        saves.forEach(save -> contents.addSaves(FinalSaves.write(save)));
        Path file = folder.resolve(UUID.randomUUID() + SUFFIX);
        DataFolder.write(file, part -> Files.write(part, contents.build().toByteArray()));
        return file;
    }

    /**
     * Writes the saves of every file for this store, and deletes those files. Nodes that share the folder may do so at
     * the same time.
     */
    public void replay(PendingSaves pending) throws StoreException {
        List<Path> taken = new ArrayList<>();
        try {
            for (Path file : list()) {
                Pending.SaveFile contents = read(file);
                if (contents != null && fits(file, contents)) {
                    contents.getSavesList().forEach(save -> pending.add(FinalSaves.read(save)));
                    taken.add(file);
                    LOG.warn("Writing the {} saves in {} to the store", contents.getSavesCount(), file);
                }
            }
            pending.flush();
            if (pending.size() > 0) {
                throw new StoreException("the store (" + database + ") did not take the saves in " + taken
                        + ", which are kept. Start the node again");
            }
            for (Path file : taken) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new StoreException("cannot use the saves that a node has left in " + folder + ": " + e, e);
        }
    }

    private List<Path> list() throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(SUFFIX)).toList();
        }
    }

    /** Null if another node has just finished with it. */
    private static Pending.@Nullable SaveFile read(Path file) throws IOException, StoreException {
        String damaged = file + " should hold saves that the store has yet to take, but is damaged."
                + " To start without them, move it away";
        try {
            Pending.SaveFile contents = Pending.SaveFile.parseFrom(Files.readAllBytes(file));
            if (contents.getStore().isEmpty()) {
                throw new StoreException(damaged);
            }
            return contents;
        } catch (InvalidProtocolBufferException e) {
            throw new StoreException(damaged, e);
        } catch (NoSuchFileException gone) {
            return null;
        }
    }

    private boolean fits(Path file, Pending.SaveFile contents) throws StoreException {
        if (!contents.getStore().equals(fingerprint())) {
            LOG.warn("{} holds saves for another store, and is left as it is", file);
            return false;
        }
        // A save may contain what was bought in a transaction that the database has since lost.
        if (!database.quickRead(session -> WriteGuard.areKept(session, contents.getNode(), contents.getCommitsMap()))) {
            LOG.error(
                    "The saves in {} are left out: the store has lost commits since they were made. You may delete the file",
                    file);
            return false;
        }
        return true;
    }

    private ByteString fingerprint() {
        return ByteString.copyFrom(new SHA256.Digest().digest(database.secret()));
    }
}
