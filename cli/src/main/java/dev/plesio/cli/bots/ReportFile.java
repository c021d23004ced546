package dev.plesio.cli.bots;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plesio.cli.options.BadInput;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file that {@code --report} writes. It is checked before the run, so that a long run cannot lose its report. */
public final class ReportFile {
    private final Path path;

    private ReportFile(Path path) {
        this.path = path;
    }

    /** Refuses a path that cannot be written, or that is the run's own trace. Leaves the disk as it was. */
    public static Optional<ReportFile> checked(@Nullable Path path, @Nullable Path trace) {
        if (path == null) {
            return Optional.empty();
        }
        ReportFile file = new ReportFile(path);
        try {
            if (!Files.exists(path)) {
                Files.delete(Files.createFile(path));
            } else if (Files.isDirectory(path)) {
                throw file.refusal("it is a folder. Name a file, such as report.html");
            } else if (!Files.isWritable(path)) {
                throw new AccessDeniedException(path.toString());
            } else if (trace != null && Files.exists(trace) && Files.isSameFile(path, trace)) {
                throw file.refusal("it is the trace. Name another file, such as report.html");
            }
        } catch (IOException e) {
            throw file.refusal(reasonOf(e));
        }
        return Optional.of(file);
    }

    public void write(String html) {
        try {
            Files.write(path, html.getBytes(UTF_8));
        } catch (IOException e) {
            throw refusal(reasonOf(e));
        }
    }

    private BadInput refusal(String reason) {
        return new BadInput("cannot write --report " + path + ": " + reason);
    }

    private static String reasonOf(IOException problem) {
        if (problem instanceof NoSuchFileException) {
            return "its folder does not exist";
        }
        if (problem instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (problem instanceof FileSystemException known) {
            return known.getReason() == null ? "it cannot be created" : known.getReason();
        }
        return String.valueOf(problem.getMessage());
    }
}
