package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A package fits on a screen, and says what it owns. */
class PackagesTest {
    private static final int MAX_FILES = 20;
    private static final Path MAIN = Path.of("src/main/java/dev/plesio");

    /** Its names are promised to games, so they cannot move. */
    private static final Path GAME_API = MAIN.resolve("game");

    @Test
    void everyPackageIsSmallAndDescribed() throws IOException {
        assertThat(problemsUnder(Path.of(System.getProperty("plesio.root")))).isEmpty();
    }

    @Test
    void largeAndUndescribedPackageIsCaught(@TempDir Path root) throws IOException {
        Path folder =
                Files.createDirectories(root.resolve("module").resolve(MAIN).resolve("crowded"));
        for (int i = 0; i <= MAX_FILES; i++) {
            Files.createFile(folder.resolve("C" + i + ".java"));
        }

        assertThat(problemsUnder(root)).containsExactly(folder + " has 21 files", folder + " has no package-info.java");
    }

    private static List<String> problemsUnder(Path root) throws IOException {
        Map<Path, Long> filesByPackage;
        try (Stream<Path> modules = Files.walk(root, 2)) {
            filesByPackage = modules.map(module -> module.resolve(MAIN))
                    .filter(Files::isDirectory)
                    .flatMap(PackagesTest::filesUnder)
                    .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
        }
        assertThat(filesByPackage).isNotEmpty();
        return filesByPackage.entrySet().stream()
                .<String>mapMulti((entry, problems) -> {
                    Path folder = entry.getKey();
                    if (entry.getValue() > MAX_FILES && !folder.endsWith(GAME_API)) {
                        problems.accept(folder + " has " + entry.getValue() + " files");
                    }
                    if (!Files.exists(folder.resolve("package-info.java"))) {
                        problems.accept(folder + " has no package-info.java");
                    }
                })
                .toList();
    }

    private static Stream<Path> filesUnder(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
