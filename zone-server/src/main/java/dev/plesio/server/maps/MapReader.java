package dev.plesio.server.maps;

import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.SourceText;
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

/** Reads a map file. The format is recognised from the content. */
public final class MapReader {
    private static final String BUILT_IN = "saltmere.tmx";
    private static final Pattern LDTK = Pattern.compile("(?i)\\.ldtkl?$");

    private MapReader() {}

    /** Reads a map, or a world of maps, with the files that it names and its project. */
    public static WorldMap read(Path file, MapOptions options) throws MapException {
        return read(file, Integer.MAX_VALUE, options);
    }

    private static WorldMap read(Path file, int projectFolders, MapOptions options) throws MapException {
        if (LDTK.matcher(file.toString()).find()) {
            throw MapException.ldtk(file);
        }
        MapLimits limits = new MapLimits();
        try (SourceText text = SourceText.open(file, limits)) {
            return read(text, projectFolders, options, limits);
        } catch (IOException problem) {
            throw new MapException(file.toString(), SourceText.explain(problem), problem);
        }
    }

    /** Reads a map from a class path, in a folder or a jar, together with the files that it refers to. */
    public static WorldMap read(ClassLoader loader, String resource, MapOptions options) throws MapException {
        URL url = loader.getResource(resource.replaceFirst("^/", ""));
        if (url == null) {
            throw new MapException(
                    resource, "no such file in the game's jar or class path; the path counts from its root");
        }
        // Look no higher than the class path's root. A project above it exists in the build folder, but not in the jar.
        int folders = resource.replaceFirst("^/", "").split("/", -1).length;
        try {
            if (url.getProtocol().equals("jar") && url.openConnection() instanceof JarURLConnection entry) {
                try (FileSystem jar =
                        FileSystems.newFileSystem(Path.of(entry.getJarFileURL().toURI()))) {
                    return read(jar.getPath(entry.getEntryName()), folders, options);
                }
            }
            return read(Path.of(url.toURI()), folders, options);
        } catch (IOException problem) {
            throw new MapException(resource, SourceText.explain(problem), problem);
        } catch (URISyntaxException | FileSystemNotFoundException problem) {
            throw new MapException(
                    resource, "it is at " + url + ", which is neither a folder nor a plain jar", problem);
        }
    }

    /**
     * The demo's map.
     *
     * @throws IllegalArgumentException if tiles of that size would make the world too large
     */
    public static WorldMap builtIn(MapOptions options) {
        MapLimits limits = new MapLimits();
        try (InputStream bytes = Objects.requireNonNull(MapReader.class.getResourceAsStream(BUILT_IN), BUILT_IN)) {
            return read(new SourceText(Path.of(BUILT_IN), bytes, limits), 0, options, limits);
        } catch (MapException problem) {
            throw new IllegalArgumentException(problem.getMessage(), problem);
        } catch (IOException problem) {
            throw new IllegalStateException("the built-in map is damaged", problem);
        }
    }

    private static WorldMap read(SourceText text, int projectFolders, MapOptions options, MapLimits limits)
            throws IOException, MapException {
        if (text.syntax() == SourceText.Syntax.PLAIN) {
            return MovingAiReader.read(text, options);
        }
        return TiledReader.read(text, projectFolders, options, limits);
    }
}
