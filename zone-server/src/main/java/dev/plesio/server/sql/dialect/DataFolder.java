package dev.plesio.server.sql.dialect;

import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.file.PathUtils;

/** The folder of a SQLite store. Only the file's owner may read it, because the secret in it signs resume tickets. */
public final class DataFolder {
    static final String FILE = "store.db";

    /** The write-ahead log and its index, which are there while a node has the store open, and after a crash. */
    static final String WAL = FILE + "-wal";

    static final String WAL_INDEX = FILE + "-shm";

    /** The rollback journal, which SQLite uses in place of the log until the first migration is done. */
    static final String JOURNAL = FILE + "-journal";

    public interface Contents {
        void writeTo(Path emptyFile) throws IOException, SQLException;
    }

    private DataFolder() {}

    /**
     * Makes the folder and an empty file, unless they exist. Closing a file drops the whole process's locks on it, so
     * no other thread may go on to open the new one before this has returned.
     */
    public static synchronized void prepare(Path folder) throws StoreException {
        try {
            create(folder);
            try {
                Files.createFile(folder.resolve(FILE), ownerOnly(folder));
            } catch (FileAlreadyExistsException e) {
                if (!Files.isWritable(folder.resolve(FILE)) || !Files.isWritable(folder)) {
                    throw new AccessDeniedException(folder.toString());
                }
            }
        } catch (IOException e) {
            throw unusable(folder, e);
        }
    }

    /**
     * Writes a store into a folder, where it appears only once it is complete and on disk. Returns its size in bytes.
     */
    public static long fill(Path folder, Contents contents) throws IOException, SQLException {
        // SQLite would replay a leftover log into the new file.
        for (String name : List.of(FILE, WAL, JOURNAL)) {
            if (Files.exists(folder.resolve(name))) {
                throw new StoreException(folder + " has a " + name + " already, which is kept. Name a new folder");
            }
        }
        write(folder.resolve(FILE), contents);
        return Files.size(folder.resolve(FILE));
    }

    /** Writes a file that only its owner may read. It appears only once it is complete and on disk. */
    public static void write(Path file, Contents contents) throws IOException, SQLException {
        Path folder = Objects.requireNonNull(file.getParent());
        Path part;
        try {
            create(folder);
            part = Files.createTempFile(folder, file.getFileName().toString(), ".part", ownerOnly(folder));
        } catch (IOException e) {
            throw unusable(folder, e);
        }
        part.toFile().deleteOnExit();
        try {
            contents.writeTo(part);
            sync(part, StandardOpenOption.WRITE);
            Files.move(part, file);
            if (PathUtils.isPosix(folder)) {
                sync(folder, StandardOpenOption.READ);
            }
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private static void create(Path folder) throws IOException {
        // The path may be a link to a folder, which createDirectories in older JDKs mistakes for a file.
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
    }

    private static void sync(Path path, StandardOpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        }
    }

    private static FileAttribute<?>[] ownerOnly(Path folder) {
        return PathUtils.isPosix(folder)
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                }
                : new FileAttribute<?>[0];
    }

    private static StoreException unusable(Path folder, IOException e) {
        String cause = e instanceof FileAlreadyExistsException
                ? e.getMessage() + " is a file"
                : e instanceof AccessDeniedException ? "no permission to write there" : e.getMessage();
        return new StoreException("cannot keep a store in the folder " + folder + ": " + cause, e);
    }
}
