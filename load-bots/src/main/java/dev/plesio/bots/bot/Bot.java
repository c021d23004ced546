package dev.plesio.bots.bot;

import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.bots.run.BotSession;
import dev.plesio.bots.run.RunContext;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.Optional;

/** One bot's session, from its login to its end. It runs on its socket's thread. */
public final class Bot {
    private static final Duration LOGIN_LIMIT = Duration.ofSeconds(20);

    /**
     * The nodes of a chaos run share a machine and are not yet JIT-compiled, so they may defer logins for a long time.
     */
    private static final Duration CHAOS_LOGIN_LIMIT = Duration.ofSeconds(60);

    /** Longer than a cluster takes to recover, and short enough for a run without a server to end. */
    private static final Duration RESUME_LIMIT = Duration.ofSeconds(30);

    /** Retries stop this long before the login limit, so that the report can give the server's reason. */
    private static final Duration LAST_ANSWER = Duration.ofSeconds(2);

    /** A chaos run has its own time limits, so its bots keep trying for as long as any fault lasts. */
    private static final Duration CHAOS_RESUME_LIMIT = Duration.ofDays(2);

    /** A login takes about this many one-way trips, most of them to measure the clock. */
    private static final int LOGIN_TRIPS = 30;

    private enum State {
        JOINING,
        PLAYING,
        INTERRUPTED,
        /** In a chaos run with churn, no node answered the login. The bot will try again, as a player would. */
        UNANSWERED,
        GONE
    }

    private final int index;
    private final BotSession session;
    private final RunContext context;
    private final Stats stats;
    private final Role role;
    private final Client client;
    private final Duration loginLimit;
    private final long giveUpNs;
    private State state = State.JOINING;

    /**
     * Starts to log in.
     *
     * @throws ScriptRunner.Failure if the game's script cannot be made, or has no usable payload
     */
    public Bot(BotSession session, RunContext context, Stats stats, BotTransports transports) {
        this.index = session.bot();
        this.session = session;
        this.context = context;
        this.stats = stats;
        Role chosen = context.plan.cheats(index)
                ? new CheatingBot(index, context, stats, transports.server())
                : new HonestBot(session, context, stats, transports.server());
        this.role = chosen;
        this.loginLimit =
                context.probeRun == null ? LOGIN_LIMIT : session.isFirst() ? CHAOS_LOGIN_LIMIT : CHAOS_RESUME_LIMIT;
        context.truths.get(index).arrive();
        this.giveUpNs = context.clockNs.getAsLong()
                + loginLimit.toNanos()
                + LOGIN_TRIPS
                        * context.plan.latency().plus(context.plan.jitter()).toNanos();
        Login login = role.withPayload(context.plan.login(session))
                .resumeFor(context.probeRun == null ? RESUME_LIMIT : CHAOS_RESUME_LIMIT)
                .retryFor(loginLimit.minus(LAST_ANSWER))
                .sync(context.plan.sync().actions)
                .spawnAt(
                        world -> context.resolvePlan(world).map(chosen::prepare).orElse(Vec3.ZERO));
        this.client = Client.connect(
                role.transport(),
                transports.peers().map(login::withPeers).orElse(login),
                role.listener(),
                context.clockNs,
                context.randomFor(index, "resume"));
    }

    /** Runs the frame that was due at {@code dueNs}. */
    public void frame(long dueNs) {
        if (state == State.GONE || state == State.UNANSWERED) {
            return;
        }
        try {
            client.update();
            Optional<Avatar> avatar = client.avatar();
            if (state == State.JOINING && avatar.isPresent()) {
                enter(avatar.get());
            }
            if (client.disconnectCause().isPresent()) {
                disconnected(client.disconnectCause().get());
            } else if (avatar.isPresent()) {
                followConnection(avatar.get());
                role.act(client, avatar.get(), dueNs);
            } else if (client.frameNanos() > giveUpNs) {
                lose("the server did not let the bot in within " + loginLimit.toSeconds() + " s");
            }
        } catch (ScriptRunner.Failure e) {
            lose(String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            // Also catches what a script's handlers throw. The thread's other bots continue, and the report names the
            // error.
            lose("the bot failed: " + e);
        }
    }

    public void audit(GroundTruthGrid grid) {
        if (state == State.PLAYING || state == State.INTERRUPTED) {
            role.audit(client, grid);
        }
    }

    public void discardRampStats() {
        role.discardRampStats();
    }

    public void finish(long nowNs) {
        role.finish(nowNs);
        if (state == State.INTERRUPTED) {
            lose("the connection was lost, and not yet resumed when the run ended");
        } else if (state == State.JOINING && !session.isFirst()) {
            lose("the bot had left, and was not yet back in when the run ended");
        }
    }

    public boolean isUnanswered() {
        return state == State.UNANSWERED;
    }

    public boolean mayLeave() {
        return state == State.PLAYING && role.mayLeave();
    }

    /** Logs out voluntarily, under churn. */
    public void leave() {
        logOut();
        role.leave();
        context.truths.get(index).leave(context.clockNs.getAsLong());
    }

    public void logOut() {
        state = State.GONE;
        client.close();
    }

    private void enter(Avatar avatar) {
        state = State.PLAYING;
        context.truths.identify(context.truths.get(index), avatar.id());
        stats.add(Count.REJOINS, session.isFirst() ? 0 : 1);
        context.loginTracker.entered(session);
    }

    private void followConnection(Avatar avatar) {
        if (state == State.PLAYING && client.isInterrupted()) {
            state = State.INTERRUPTED;
            context.loginTracker.interrupted();
        } else if (state == State.INTERRUPTED && !client.isInterrupted()) {
            state = State.PLAYING;
            context.loginTracker.interruptionEnded();
            context.truths.identify(context.truths.get(index), avatar.id());
        }
    }

    private void disconnected(Disconnect cause) {
        if (cause.farewell().isPresent()) {
            context.loginTracker.reached();
        } else if (context.impact != null && state == State.JOINING && !session.isFirst()) {
            state = State.UNANSWERED;
            context.impact.loginUnanswered(index, cause.toString(), context.clockNs.getAsLong());
            return;
        }
        lose(cause.toString());
    }

    private void lose(String cause) {
        boolean wasPlaying = state != State.JOINING;
        if (state == State.INTERRUPTED) {
            context.loginTracker.interruptionEnded();
        }
        logOut();
        context.truths.get(index).leave(context.clockNs.getAsLong());
        stats.addDisconnects(cause, 1);
        stats.add(Count.DROPPED, wasPlaying || !session.isFirst() ? 1 : 0);
        if (wasPlaying) {
            context.loginTracker.dropped();
        } else {
            context.loginTracker.failed(session);
        }
    }
}
