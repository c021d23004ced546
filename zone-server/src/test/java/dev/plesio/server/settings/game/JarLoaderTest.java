package dev.plesio.server.settings.game;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.logs.FaultLog;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class JarLoaderTest {
    /** Stands for a game's rule. */
    public static final class Endless implements Callable<Object> {
        @Override
        public Object call() {
            while (true) {}
        }
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void classOfAJarCanBeStoppedAndKnowsItsJar(@TempDir Path folder) throws Exception {
        Path jar = folder.resolve("game.jar");
        String entry = Endless.class.getName().replace('.', '/') + ".class";
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, "7");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream in = Endless.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
        }
        List<Enum<?>> counted = new ArrayList<>();

        try (JarLoader loader = new JarLoader(jar, getClass().getClassLoader())) {
            Class<?> loaded = loader.loadClass(Endless.class.getName());
            new RuleSandbox(new FaultLog(), counted::add, 50)
                    .runUntimed("endless", (Callable<?>) loaded.getConstructor().newInstance());

            assertThat(counted).containsExactly(RuleSandbox.Fault.RULES_STOPPED);
            assertThat(loaded.getPackage().getImplementationVersion()).isEqualTo("7");
            assertThat(loaded.getProtectionDomain().getCodeSource().getLocation())
                    .isEqualTo(jar.toUri().toURL());
        }
    }
}
