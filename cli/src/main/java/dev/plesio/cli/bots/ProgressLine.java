package dev.plesio.cli.bots;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Live figures: one line that is rewritten in place on a terminal, or a plain line now and then in a log. */
final class ProgressLine implements AutoCloseable {
    private static final String ERASE = "\r\033[K";

    /** Lines are cut to this width, because a line that wraps cannot be erased. */
    private static final int MAX_COLUMNS = 79;

    private final PrintWriter out;
    private final boolean terminal;

    ProgressLine(PrintWriter out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    /** Java tells only whether standard input and output are terminals, so Linux is asked directly. */
    static boolean standardErrorIsTerminal() {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String target = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
        } catch (IOException e) {
            return hasConsole();
        }
    }

    /** How long to wait between lines. */
    Duration interval() {
        return terminal ? Duration.ofMillis(500) : Duration.ofSeconds(5);
    }

    void show(String line) {
        if (terminal) {
            out.print(ERASE + line.substring(0, Math.min(line.length(), MAX_COLUMNS)));
        } else {
            out.println(line);
        }
        out.flush();
    }

    /** Prints a line that is not overwritten. */
    void keep(String line) {
        out.println(terminal ? ERASE + line : line);
        out.flush();
    }

    @Override
    public void close() {
        if (terminal) {
            show("");
        }
    }

    @SuppressWarnings("SystemConsoleNull") // The replacement, Console.isTerminal, is not in Java 17.
    private static boolean hasConsole() {
        return System.console() != null;
    }
}
