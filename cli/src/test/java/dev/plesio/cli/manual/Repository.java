package dev.plesio.cli.manual;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The files of this checkout, without build output and installed packages. */
final class Repository {
    static final Path ROOT =
            Path.of(System.getProperty("plesio.root")).toAbsolutePath().normalize();

    private static final Pattern SKIPPED_FOLDER = Pattern.compile("target|node_modules|plesio-data|\\..*");

    private Repository() {}

    /** The files whose names match a regular expression. */
    static List<Path> files(String regex) throws IOException {
        Pattern name = Pattern.compile(regex);
        List<Path> found = new ArrayList<>();
        Files.walkFileTree(ROOT, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean skipped = !folder.equals(ROOT)
                        && (SKIPPED_FOLDER
                                        .matcher(folder.getFileName().toString())
                                        .matches()
                                || (folder.startsWith(ROOT.resolve("web")) && folder.endsWith("dist")));
                return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (name.matcher(file.getFileName().toString()).matches()) {
                    found.add(file);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return found;
    }
}
