package dev.plesio.server.maps;

import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.SourceText;
import dev.plesio.server.maps.level.LevelReader;
import dev.plesio.server.maps.tiled.TiledReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads a map file. A 3D level is recognised from its extension, and the format of any other map from its content. */
public final class MapReader {
    private static final String BUILT_IN = "saltmere.tmx";
    private static final Pattern LDTK = Pattern.compile("(?i)\\.ldtkl?$");

    private MapReader() {}

    /** Reads a map of tiles or a 3D level. */
    public static LoadedMap load(Path file, MapOptions options) {
        return load(file, Integer.MAX_VALUE, options);
    }

    private static LoadedMap load(Path file, int projectFolders, MapOptions options) {
        return LevelReader.isLevel(file) ? LevelReader.read(file, options) : read(file, projectFolders, options);
    }

    /** Reads a map of tiles, or a world of them, with the files that it names and its project. */
    public static WorldMap read(Path file, MapOptions options) {
        return read(file, Integer.MAX_VALUE, options);
    }

    private static WorldMap read(Path file, int projectFolders, MapOptions options) {
        if (LDTK.matcher(file.toString()).find()) {
            throw MapException.ldtk(file);
        }
        try (InputStream bytes = SourceText.open(file)) {
            return read(file, bytes, projectFolders, options);
        } catch (IOException problem) {
            throw new MapException(file.toString(), problem);
        }
    }

    /** Reads a map from a class path, in a folder or a jar, together with the files that it refers to. */
    public static LoadedMap load(ClassLoader loader, String resource, MapOptions options) {
        String name = resource.replaceFirst("^/", "");
        URL url = loader.getResource(name);
        if (url == null) {
            throw new MapException(
                    resource, "no such file in the game's jar or class path; the path counts from its root");
        }
        // Look no higher than the class path's root. A project above it exists in the build folder, but not in the jar.
        int folders = name.split("/", -1).length;
        try {
            if (url.getProtocol().equals("jar") && url.openConnection() instanceof JarURLConnection entry) {
                try (FileSystem jar =
                        FileSystems.newFileSystem(Path.of(entry.getJarFileURL().toURI()))) {
                    return load(jar.getPath(entry.getEntryName()), folders, options);
                }
            }
            return load(Path.of(url.toURI()), folders, options);
        } catch (IOException problem) {
            throw new MapException(resource, problem);
        } catch (URISyntaxException | FileSystemNotFoundException problem) {
            throw new MapException(
                    resource, "it is at " + url + ", which is neither a folder nor a plain jar", problem);
        }
    }

    /** The demo's map. It is refused if tiles of that size would make the world too large. */
    public static WorldMap builtIn(MapOptions options) {
        try (InputStream bytes = Objects.requireNonNull(MapReader.class.getResourceAsStream(BUILT_IN), BUILT_IN)) {
            return read(Path.of(BUILT_IN), bytes, 0, options);
        } catch (IOException problem) {
            throw new MapException(BUILT_IN, problem);
        }
    }

    private static WorldMap read(Path file, InputStream bytes, int projectFolders, MapOptions options)
            throws IOException {
        SourceText text = new SourceText(file, bytes, new MapLimits());
        return text.syntax() == SourceText.Syntax.PLAIN
                ? MovingAiReader.read(text, options)
                : TiledReader.read(text, projectFolders, options);
    }
}
