package dev.plesio.bots.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Installs the Colyseus server and its libraries in the user's cache, after checking the version of Node.js. */
final class ColyseusInstaller {
    private static final int NODE_VERSION = 24;
    private static final String LOCK = "package-lock.json";
    private static final List<String> FILES = List.of("package.json", LOCK, "server.mjs", "probes.mjs");

    private ColyseusInstaller() {}

    /** Returns the folder. */
    static Path install(Consumer<String> progress) throws BenchException {
        String version;
        try {
            version =
                    Subprocesses.output(new ProcessBuilder("node", "--version")).strip();
        } catch (BenchException absent) {
            version = "none";
        }
        checkNode(version);
        String cache = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
        Path folder = (cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache))
                .resolve("plesio/colyseus");
        try {
            Files.createDirectories(folder);
            for (String name : FILES) {
                Files.write(folder.resolve(name), bytesOf(name));
            }
            Path installed = folder.resolve("node_modules/.plesio-lock");
            if (!Files.exists(installed) || !Arrays.equals(Files.readAllBytes(installed), bytesOf(LOCK))) {
                progress.accept("Installing the peer's libraries in " + folder + "...");
                Subprocesses.output(
                        new ProcessBuilder("npm", "ci", "--ignore-scripts", "--legacy-peer-deps", "--no-audit")
                                .directory(folder.toFile()));
                Files.write(installed, bytesOf(LOCK));
            }
            return folder;
        } catch (IOException e) {
            throw new BenchException("cannot install the peer in " + folder + ": " + e.getMessage(), e);
        }
    }

    /** Colyseus needs 22 or later, and is slower on 26. A comparison is only fair on the version that suits it. */
    static void checkNode(String version) throws BenchException {
        Matcher major = Pattern.compile("v(\\d{1,4})\\..*").matcher(version);
        if (!major.matches() || Integer.parseInt(major.group(1)) != NODE_VERSION) {
            throw new BenchException("--peer needs Node.js " + NODE_VERSION + " first on the PATH, and found " + version
                    + ". nodejs.org and conda-forge have it");
        }
    }

    private static byte[] bytesOf(String name) throws IOException {
        try (InputStream file =
                Objects.requireNonNull(ColyseusInstaller.class.getResourceAsStream("colyseus/" + name))) {
            return file.readAllBytes();
        }
    }
}
