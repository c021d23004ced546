package dev.plesio.server.tls;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is made from some files, and made again when they change. Their contents are compared and not their dates,
 * since certbot and Kubernetes renew a file by swapping a link. Any thread may use it.
 */
public final class Renewable<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Renewable.class);

    /** Makes the thing from its files, in the order in which they were named. */
    public interface Reader<T> {
        T read(List<KeyFile> files) throws KeyFileException;
    }

    private final List<Path> paths;
    private final Reader<T> reader;
    private List<KeyFile> seen;
    private String complaint = "";
    private volatile T current;

    public Renewable(List<Path> paths, Reader<T> reader) throws KeyFileException {
        this.paths = List.copyOf(paths);
        this.reader = reader;
        this.seen = readAll(paths);
        this.current = reader.read(seen);
    }

    /** As of the last look at the files. It never blocks. */
    public T current() {
        return current;
    }

    /** Looks at the files. While they are unfit, as in the middle of a renewal, what was made before stays. */
    public synchronized T renew() {
        try {
            List<KeyFile> files = readAll(paths);
            if (!files.equals(seen)) {
                // Unfit files are tried again, since a certificate that is not valid yet will become so.
                current = reader.read(files);
                seen = files;
                complaint = "";
                LOG.info("Now using the new {}", paths);
            }
        } catch (KeyFileException e) {
            if (!complaint.equals(e.getMessage())) {
                complaint = String.valueOf(e.getMessage());
                LOG.warn("{}. What was read before stays in use", complaint);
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
