package dev.plesio.server.maps;

import dev.plesio.server.maps.input.Printable;
import java.nio.file.Path;

/** A map that cannot be read or drawn. The message is for users: the file, the place in it, the cause and any fix. */
public final class MapException extends Exception {
    private static final long serialVersionUID = 1;

    public MapException(String where, String problem) {
        super(Printable.escape(where + ": " + problem));
    }

    public MapException(String where, String problem, Exception cause) {
        super(Printable.escape(where + ": " + problem), cause);
    }

    public static MapException ldtk(Path file) {
        return new MapException(
                file.toString(),
                "this is an LDtk file, which Plesio does not read; turn on the export to Tiled in LDtk's project"
                        + " settings, and give one of the .tmx files that it saves");
    }
}
