package dev.plesio.bots;

import dev.plesio.client.bot.BotScript;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the game's script for one bot: starts it on the first frame in the world, and calls it on each one after. */
final class ScriptRunner {
    /** The script threw. The message says what, and where. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Failure(Throwable cause) {
            super("the game's script failed: " + cause + place(cause), cause);
        }

        private static String place(Throwable cause) {
            StackTraceElement[] trace = cause.getStackTrace();
            return trace.length == 0 ? "" : " in " + trace[0];
        }
    }

    final Helm helm;

    private final Supplier<BotScript> source;
    private boolean started;
    private @Nullable BotScript script;

    ScriptRunner(Supplier<BotScript> source, Helm helm) {
        this.source = source;
        this.helm = helm;
    }

    /** Returns whether the script says that its player may be hidden. */
    boolean frame() {
        try {
            if (!started) {
                started = true;
                BotScript made = source.get();
                script = made.start(helm) ? made : null;
            } else if (script != null) {
                script.frame(helm);
            }
            if (script == null) {
                helm.roam();
                return false;
            }
            helm.keepUp();
            return script.isHidden(helm);
        } catch (RuntimeException | Error e) {
            throw new Failure(e);
        }
    }
}
