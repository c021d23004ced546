package dev.plesio.bots.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs the programs that a benchmark needs. */
final class Subprocesses {
    private Subprocesses() {}

    /** The path of a program in this JDK. */
    static String ofJdk(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Runs a program to its end, and returns its output. */
    static String output(ProcessBuilder program) throws BenchException {
        String name = String.join(" ", program.command());
        try {
            Process process = program.redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new BenchException(name + " failed: " + output.strip());
            }
            return output;
        } catch (IOException e) {
            throw new BenchException("cannot run " + name + ": " + e.getMessage(), e);
        }
    }

    /** Starts a program that exits when its standard input closes, and so when this process does. */
    static Process start(List<String> command) throws BenchException {
        try {
            ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment().put("NODE_ENV", "production");
            return builder.start();
        } catch (IOException e) {
            throw new BenchException("cannot run " + command.get(0) + ": " + e.getMessage(), e);
        }
    }

    /** Waits for a server to print its port, as its first line that is a number. */
    static int portOf(Process server, String name) throws BenchException {
        return server.inputReader(UTF_8)
                .lines()
                .filter(line -> line.matches("\\d{1,5}"))
                .findFirst()
                .map(Integer::parseInt)
                .orElseThrow(() -> new BenchException(name + " ended before it was ready"));
    }

    static void stop(Process process) {
        process.destroyForcibly().onExit().join();
    }
}
