package dev.plesio.server.tls;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value that is built from some files, and rebuilt when they change. It compares their contents and not their dates,
 * because certbot and Kubernetes renew a file by swapping a link. Thread-safe.
 */
public final class Renewable<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Renewable.class);

    /** Builds the value from its files, which are in the order of their paths. */
    public interface Reader<T> {
        T read(List<KeyFile> files) throws KeyFileException;
    }

    private final List<Path> paths;
    private final Reader<T> reader;
    private List<KeyFile> seen;
    private String lastWarning = "";
    private volatile T current;

    public Renewable(List<Path> paths, Reader<T> reader) throws KeyFileException {
        this.paths = List.copyOf(paths);
        this.reader = reader;
        this.seen = readAll(paths);
        this.current = reader.read(seen);
    }

    /** The value as of the last {@link #renew}. This never blocks. */
    public T current() {
        return current;
    }

    /** Reads the files again. While they are invalid, as in the middle of a renewal, the previous value stays. */
    public synchronized T renew() {
        try {
            List<KeyFile> files = readAll(paths);
            if (!files.equals(seen)) {
                // Invalid files are tried again each time, because a certificate that is not valid yet will become so.
                current = reader.read(files);
                seen = files;
                lastWarning = "";
                LOG.info("Now using the new {}", paths);
            }
        } catch (KeyFileException e) {
            if (!lastWarning.equals(e.getMessage())) {
                lastWarning = String.valueOf(e.getMessage());
                LOG.warn("{}. What was read before stays in use", lastWarning);
            }
        }
        return current;
    }

    private static List<KeyFile> readAll(List<Path> paths) throws KeyFileException {
        List<KeyFile> files = new ArrayList<>();
        for (Path path : paths) {
            files.add(KeyFile.read(path));
        }
        return files;
    }
}
