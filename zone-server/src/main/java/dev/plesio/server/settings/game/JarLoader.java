package dev.plesio.server.settings.game;

import dev.plesio.server.watchdog.Instrumenter;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Loads a game's jar, and adds the watchdog's checkpoints to its classes. It prefers the jar's classes and resources to
 * the server's, and finds only the jar's services. So a game keeps its own versions of libraries, and a modified copy
 * of the example game is not confused with the built-in one.
 */
final class JarLoader extends URLClassLoader {
    /** The packages whose classes the game must share with the server. */
    private static final Pattern SHARED = Pattern.compile(
            "(java|javax|org\\.slf4j|com\\.google\\.protobuf|dev\\.plesio\\.(game|protocol|client|server\\.watchdog))\\..*");

    private final JarFile jar;
    private final @Nullable Manifest manifest;

    JarLoader(Path file, ClassLoader parent) throws IOException {
        super(new URL[] {file.toUri().toURL()}, parent);
        this.jar = new JarFile(file.toFile(), true, JarFile.OPEN_READ, Runtime.version());
        this.manifest = jar.getManifest();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (SHARED.matcher(name).matches() || findResource(fileOf(name)) == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }

    /** A class that is not in the jar may be on the {@code Class-Path} of its manifest. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        JarEntry entry = jar.getJarEntry(fileOf(name));
        if (entry == null) {
            return super.findClass(name);
        }
        byte[] code;
        try (InputStream in = jar.getInputStream(entry)) {
            code = Instrumenter.instrument(in.readAllBytes());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        } catch (RuntimeException e) {
            throw new LinkageError("cannot read the class " + name + ": " + e.getMessage(), e);
        }
        String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        if (manifest != null && !packageName.isEmpty() && getDefinedPackage(packageName) == null) {
            definePackage(packageName, manifest, getURLs()[0]);
        }
        return defineClass(name, code, 0, code.length, new CodeSource(getURLs()[0], entry.getCodeSigners()));
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own == null ? super.getResource(name) : own;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return name.startsWith("META-INF/services/dev.plesio.") ? findResources(name) : super.getResources(name);
    }

    private static String fileOf(String className) {
        return className.replace('.', '/') + ".class";
    }
}
