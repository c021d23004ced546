package dev.plesio.bots;

import dev.plesio.bots.measure.Census;
import dev.plesio.bots.measure.Tally;
import dev.plesio.bots.measure.Tally.Count;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.Optional;

/** One client, from its login to its end. It belongs to the thread of its socket. */
final class Bot {
    private static final Duration LOGIN_LIMIT = Duration.ofSeconds(20);

    /** The nodes of a disturbed run share a machine and have yet to compile their code, so they may put logins off for long. */
    private static final Duration DISTURBED_LOGIN_LIMIT = Duration.ofSeconds(60);

    /** Longer than a cluster takes to recover, and short enough for a run without a server to end. */
    private static final Duration RESUME_LIMIT = Duration.ofSeconds(30);

    /** Retries end this much before the limit of a login, so that the report has the server's reason. */
    private static final Duration LAST_ANSWER = Duration.ofSeconds(2);

    /** A disturbed run ends by limits of its own, so its bots keep trying for as long as any fault lasts. */
    private static final Duration DISTURBED_LIMIT = Duration.ofDays(2);

    /** A login takes about this many one-way trips, most of them to measure the clock. */
    private static final int LOGIN_TRIPS = 30;

    private enum State {
        JOINING,
        PLAYING,
        INTERRUPTED,
        /** In a disturbed run, no node has answered a login under churn. A player would try again. */
        UNANSWERED,
        GONE
    }

    private final int index;
    private final Visit visit;
    private final Swarm swarm;
    private final Tally tally;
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
    Bot(Visit visit, Swarm swarm, Tally tally, Links links) {
        this.index = visit.bot();
        this.visit = visit;
        this.swarm = swarm;
        this.tally = tally;
        Role chosen = swarm.plan.cheats(index)
                ? new Cheater(index, swarm, tally, links.server())
                : new FairPlayer(visit, swarm, tally, links.server());
        this.role = chosen;
        this.loginLimit =
                swarm.inquiry == null ? LOGIN_LIMIT : visit.isFirst() ? DISTURBED_LOGIN_LIMIT : DISTURBED_LIMIT;
        swarm.roster.get(index).arrive();
        this.giveUpNs = swarm.clockNs.getAsLong()
                + loginLimit.toNanos()
                + LOGIN_TRIPS * swarm.plan.latency().plus(swarm.plan.jitter()).toNanos();
        Login login = role.greet(swarm.plan.login(visit))
                .resumeFor(swarm.inquiry == null ? RESUME_LIMIT : DISTURBED_LIMIT)
                .retryFor(loginLimit.minus(LAST_ANSWER))
                .sync(swarm.plan.sync().actions)
                .spawnAt(world -> swarm.stageIn(world).map(chosen::prepare).orElse(Vec3.ZERO));
        this.client = Client.connect(
                role.transport(),
                links.peers().map(login::withPeers).orElse(login),
                role.listener(),
                swarm.clockNs,
                swarm.randomFor(index, "resume"));
    }

    /** Runs the frame that was due at {@code dueNs}. */
    void frame(long dueNs) {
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
            // The other bots of this thread carry on, and the report names the fault. A script's handlers end here.
            lose("the bot failed: " + e);
        }
    }

    void audit(Census census) {
        if (state == State.PLAYING || state == State.INTERRUPTED) {
            role.audit(client, census);
        }
    }

    void forgetRamp() {
        role.forgetRamp();
    }

    void finish(long nowNs) {
        role.finish(nowNs);
        if (state == State.INTERRUPTED) {
            lose("the connection was lost, and not yet resumed when the run ended");
        } else if (state == State.JOINING && !visit.isFirst()) {
            lose("the bot had left, and was not yet back in when the run ended");
        }
    }

    boolean isUnanswered() {
        return state == State.UNANSWERED;
    }

    boolean mayLeave() {
        return state == State.PLAYING && role.mayLeave();
    }

    /** Logs out of its own accord. */
    void leave() {
        logOut();
        role.leave();
        swarm.roster.get(index).leave(swarm.clockNs.getAsLong());
    }

    void logOut() {
        state = State.GONE;
        client.close();
    }

    private void enter(Avatar avatar) {
        state = State.PLAYING;
        swarm.roster.identify(swarm.roster.get(index), avatar.id());
        tally.add(Count.REJOINS, visit.isFirst() ? 0 : 1);
        swarm.attendance.entered(visit);
    }

    private void followConnection(Avatar avatar) {
        if (state == State.PLAYING && client.isInterrupted()) {
            state = State.INTERRUPTED;
            swarm.attendance.interrupted();
        } else if (state == State.INTERRUPTED && !client.isInterrupted()) {
            state = State.PLAYING;
            swarm.attendance.interruptionEnded();
            swarm.roster.identify(swarm.roster.get(index), avatar.id());
        }
    }

    private void disconnected(Disconnect cause) {
        if (cause.farewell().isPresent()) {
            swarm.attendance.reached();
        } else if (swarm.impact != null && state == State.JOINING && !visit.isFirst()) {
            state = State.UNANSWERED;
            swarm.impact.loginUnanswered(index, cause.toString(), swarm.clockNs.getAsLong());
            return;
        }
        lose(cause.toString());
    }

    private void lose(String cause) {
        boolean wasPlaying = state != State.JOINING;
        if (state == State.INTERRUPTED) {
            swarm.attendance.interruptionEnded();
        }
        logOut();
        swarm.roster.get(index).leave(swarm.clockNs.getAsLong());
        tally.addDisconnects(cause, 1);
        tally.add(Count.DROPPED, wasPlaying || !visit.isFirst() ? 1 : 0);
        if (wasPlaying) {
            swarm.attendance.dropped();
        } else {
            swarm.attendance.failed(visit);
        }
    }
}
