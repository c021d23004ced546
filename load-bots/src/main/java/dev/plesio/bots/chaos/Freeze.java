package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.io.IOException;

/**
 * A process that is frozen until this is closed. A shell does it, and thaws it when our pipe closes. So it is thawed
 * however this process ends: frozen, a node could not notice that its parent has gone.
 */
final class Freeze implements AutoCloseable {
    private static final String SCRIPT =
            "trap '' INT TERM HUP PIPE; kill -s STOP \"$1\" || exit; echo; read -r line; kill -s CONT \"$1\"";

    private final Process shell;

    Freeze(long pid) throws ClusterException {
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
