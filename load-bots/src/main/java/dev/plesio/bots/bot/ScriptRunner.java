package dev.plesio.bots.bot;

import dev.plesio.client.Login;
import dev.plesio.client.bot.BotScript;
import java.util.function.Supplier;

/**
 * Runs the game's script for one bot: creates it for the login, starts it on the first frame in the world, and calls it
 * on each later frame.
 */
public final class ScriptRunner {
    /** The script threw. The message says what, and where. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Failure(Throwable cause) {
            super("the game's script failed: " + cause + place(cause), cause);
        }

        private static String place(Throwable cause) {
            StackTraceElement[] trace = cause.getStackTrace();
            return trace.length == 0 ? "" : " in " + trace[0];
        }
    }

    private final BotScript script;
    private boolean started;
    private boolean playing;

    ScriptRunner(Supplier<BotScript> source) {
        try {
            script = source.get();
        } catch (RuntimeException | Error e) {
            throw new Failure(e);
        }
    }

    Login withPayload(Login login, String account) {
        try {
            return script.loginPayload(account).map(login::payload).orElse(login);
        } catch (RuntimeException | Error e) {
            throw new Failure(e);
        }
    }

    /** Returns whether the script says that its player may be hidden. */
    boolean frame(ScriptControls controls) {
        try {
            if (!started) {
                started = true;
                playing = script.start(controls);
            } else if (playing) {
                script.frame(controls);
            }
            if (!playing) {
                controls.roam();
                return false;
            }
            controls.updateChase();
            return script.isHidden(controls);
        } catch (RuntimeException | Error e) {
            throw new Failure(e);
        }
    }
}
