package dev.plesio.server.maps;

import dev.plesio.server.maps.input.Printable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A map that cannot be read or drawn. The message is for users: the file, the place in it, the cause and any fix. It is
 * unchecked, because limits are enforced from within parsers and matchers, and nothing in between can recover.
 */
public final class MapException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MapException(String where, String problem) {
        this(where, problem, null);
    }

    public MapException(String where, String problem, @Nullable Exception cause) {
        super(Printable.escape(where + ": " + problem), cause);
    }

    /** A failure of input or output. The JDK's own message is often only the path. */
    public MapException(String where, IOException cause) {
        this(where, explain(cause), cause);
    }

    public static MapException ldtk(Path file) {
        return new MapException(
                file.toString(),
                "this is an LDtk file, which Plesio does not read; turn on the export to Tiled in LDtk's project"
                        + " settings, and give one of the .tmx files that it saves");
    }

    private static String explain(IOException problem) {
        if (problem instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (problem instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = problem instanceof FileSystemException system ? system.getReason() : problem.getMessage();
        return Objects.requireNonNullElse(reason, "input or output failed");
    }
}
