package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.io.IOException;

/**
 * Keeps a process stopped (SIGSTOP) until this is closed. A shell sends the signal, and sends SIGCONT when its pipe
 * from this process closes. So the node continues however this process ends; while stopped, it could not notice that.
 */
final class ProcessFreeze implements AutoCloseable {
    private static final String SCRIPT =
            "trap '' INT TERM HUP PIPE; kill -s STOP \"$1\" || exit; echo; read -r line; kill -s CONT \"$1\"";

    private final Process shell;

    ProcessFreeze(long pid) throws ClusterException {
        try {
            shell = new ProcessBuilder("sh", "-c", SCRIPT, "sh", Long.toString(pid))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (shell.getInputStream().read() < 0) {
                throw new ClusterException("cannot send SIGSTOP to process " + pid);
            }
        } catch (IOException e) {
            throw new ClusterException("a pause needs a POSIX shell: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws ClusterException {
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            throw new ClusterException("cannot end the pause: " + e.getMessage(), e);
        }
        shell.onExit().join();
    }
}
