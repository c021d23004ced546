package dev.plesio.client;

import dev.plesio.client.internal.avatar.AvatarMover;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.net.CommandSender;
import dev.plesio.client.internal.net.Connection;
import dev.plesio.client.internal.peers.PeerToPeer;
import dev.plesio.client.internal.session.CurrentWorld;
import dev.plesio.client.internal.session.PendingActions;
import dev.plesio.client.internal.session.ReplicaTable;
import dev.plesio.client.internal.session.RidePoses;
import dev.plesio.client.internal.session.StatePrediction;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Seat;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The client from the moment it enters the world. It routes each part of a packet to the internal class that handles
 * it, and calls the {@link Listener}. The listener may close the client in any call and must then not be called again,
 * which is why {@link #ended} is checked between calls.
 */
final class InWorldSession {
    /** The objects that exist before the client enters the world. */
    record Parts(
            FrameClock time,
            Listener listener,
            Messages messages,
            Lists lists,
            RidePoses poses,
            ReplicaTable<Replica> replicas) {}

    final Avatar avatar;

    private final Parts parts;
    private final CommandSender commandSender;
    private final PendingActions<Action> pendingActions;
    private final AvatarMover mover;
    private final StatePrediction<State, Action> prediction;
    private final @Nullable PeerToPeer peerToPeer;
    private final CurrentWorld currentWorld;
    private MessageRegistry registry;
    private WorldKey world;
    private MovementConstraints constraints;
    private @Nullable Holdings holdings;
    private int kind;

    /** The kind of the carrier that the avatar controls, or zero. */
    private int drivenKind;

    private Optional<Seat> reportedSeat = Optional.empty();
    private boolean interrupted;
    private boolean ended;

    InWorldSession(
            Wire.Entered entered,
            CurrentWorld currentWorld,
            MessageRegistry registry,
            Parts parts,
            Connection connection,
            @Nullable PeerToPeer peerToPeer) {
        this.parts = parts;
        this.registry = registry;
        this.peerToPeer = peerToPeer;
        this.currentWorld = currentWorld;
        this.world = currentWorld.key();
        this.constraints = currentWorld.constraints();
        this.commandSender = new CommandSender(connection, entered.getSettled());
        this.pendingActions = new PendingActions<>(commandSender, parts.time, peerToPeer);
        this.mover = new AvatarMover(entered, currentWorld, commandSender, parts.time, parts.listener::onSent);
        this.prediction = parts.messages.prediction;
        this.avatar = new Avatar(entered.getId(), mover, parts.poses, prediction);
        parts.messages.open(pendingActions);
        if (peerToPeer != null) {
            peerToPeer.enter(avatar.id(), mover::position, registry);
        }
        confirmState(entered.getState());
        takeSeat(entered.getOwnSeat());
    }

    Holdings holdings() {
        return holdings == null ? Holdings.NONE : holdings;
    }

    /** The connection is lost. Commands are queued, and replicas stay for as long as the avatar may keep moving. */
    void interrupt(long lastReceivedMs) {
        interrupted = true;
        commandSender.interrupt();
        parts.replicas.markStale(
                lastReceivedMs + mover.rules().maxAgeMs() - parts.time.now().steadyMs());
        if (peerToPeer != null) {
            peerToPeer.report(commandSender, true);
        }
    }

    /** Why the client must disconnect, if too many commands are unacknowledged. */
    Optional<String> overflow() {
        return commandSender.overflow();
    }

    /**
     * Continues on another connection. {@link CurrentWorld} must have read the packet already. Calls to the listener
     * are collected and made at the end, because it may send commands of its own.
     */
    void resume(Wire.Entered entered, MessageRegistry newRegistry, Connection connection) {
        boolean resends = entered.getResumed() && commandSender.hasAllAfter(entered.getSettled());
        if (resends) {
            commandSender.resume(connection, entered.getSettled());
        } else {
            commandSender.restart(connection, entered.getSettled());
        }
        interrupted = false;
        registry = newRegistry;
        avatar.setId(entered.getId());
        mover.resume();
        chooseRules();
        takeSeat(entered.getOwnSeat());
        mover.acknowledge(entered.getSettled());
        if (peerToPeer != null) {
            peerToPeer.enter(avatar.id(), mover::position, registry);
        }
        parts.replicas.markStale(ReplicaTable.REBUILD_MS);
        parts.lists.apply(Wire.Channels.getDefaultInstance());
        List<Runnable> events = new ArrayList<>();
        if (!entered.getResumed()) {
            confirmState(entered.getState());
            events.addAll(parts.lists.clear());
        }
        if (!resends
                || entered.getCorrection() != mover.lastCorrection()
                || !currentWorld.key().equals(world)) {
            events.addAll(moveToServerPosition(entered));
        }
        boolean whole = resends && !entered.getNoticesLost();
        if (!whole) {
            events.addAll(giveUp(resends ? entered.getSettled() : Long.MAX_VALUE, List.of(), entered.getMotion()));
        }
        Resumption how =
                whole ? Resumption.WHOLE : entered.getResumed() ? Resumption.NOTICES_LOST : Resumption.NEW_START;
        events.add(() -> parts.listener.onResumed(how));
        for (int i = 0; i < events.size() && !ended; i++) {
            events.get(i).run();
        }
    }

    /**
     * Applies a packet's acknowledgement, seat, correction and constraints. {@link CurrentWorld} must have read it already.
     */
    void applyToAvatar(ServerFrame frame) {
        commandSender.acknowledge(frame.getSettled());
        mover.acknowledge(frame.getSettled());
        if (frame.hasOwnSeat()) {
            takeSeat(frame.getOwnSeat());
        }
        if (frame.hasCorrection()) {
            correct(frame.getCorrection());
        }
        if (!ended && !avatar.seat().equals(reportedSeat)) {
            reportedSeat = avatar.seat();
            parts.listener.onOwnSeatChanged(avatar);
        }
        if ((frame.hasFooting() || frame.hasEntered())
                && !ended
                && !currentWorld.constraints().equals(constraints)) {
            constraints = currentWorld.constraints();
            parts.listener.onFootingChanged(avatar);
        }
    }

    void read(List<Wire.Notice> notices) {
        for (int i = 0; i < notices.size() && !ended; i++) {
            read(notices.get(i));
        }
    }

    /** Does the work of a game frame, after the server's packets have been applied. */
    void update() {
        mover.update();
        // During silence the avatar may move for as long as the server would still accept its moves. Then both ends
        // stop it.
        mover.setHeld(ended
                || currentWorld.isLoadingSolids()
                || parts.time.now().steadyMs() - commandSender.lastPongMs()
                        >= mover.rules().maxAgeMs());
        if (!interrupted && parts.replicas.hasStale()) {
            double radiusM = currentWorld.world().viewRadiusM();
            parts.replicas.dropStaleBeyond(
                    replica -> registry.viewRadiusM(replica.state().kind(), radiusM), avatar.position());
        }
        parts.replicas.dropStaleIfDue();
        for (Action action : parts.messages.giveUp(pendingActions.giveUpExcess())) {
            if (!ended) {
                parts.listener.onVerdict(action);
            }
        }
        if (peerToPeer != null) {
            peerToPeer.receive(delivery -> {
                if (!ended) {
                    parts.messages.deliver(delivery, true);
                }
            });
            peerToPeer.report(commandSender, false);
        }
    }

    /** World time has stepped back by this much. Nothing may be left waiting for a time that was never real. */
    void stepBack(long ms) {
        commandSender.stepBack(parts.time.worldMs());
        mover.stepBack(ms);
        parts.replicas.all().forEach(Replica::stopSmoothing);
    }

    void end() {
        ended = true;
        parts.messages.close();
        mover.holdStill();
        if (peerToPeer != null) {
            peerToPeer.report(commandSender, true);
        }
    }

    /** After {@link #end}, tells the listener about the actions that will get no verdict. */
    void giveUpAll() {
        parts.messages.giveUp(pendingActions.giveUp(Long.MAX_VALUE, List.of())).forEach(parts.listener::onVerdict);
    }

    private void read(Wire.Notice notice) {
        if (notice.hasDelivery() && (peerToPeer == null || peerToPeer.isNew(notice.getDelivery()))) {
            parts.messages.deliver(notice.getDelivery(), false);
        } else if (notice.hasVerdict()) {
            decide(notice.getVerdict());
        } else if (notice.hasOwnState()) {
            confirmState(notice.getOwnState());
        } else if (notice.hasPresence()) {
            parts.lists.apply(notice.getPresence(), registry);
        } else if (notice.hasChannels()) {
            parts.lists.apply(notice.getChannels());
        } else if (notice.hasGroup()) {
            parts.lists.apply(notice.getGroup());
        } else if (notice.hasOpened()) {
            parts.lists.apply(notice.getOpened());
        } else if (notice.hasWorldState()) {
            parts.lists.apply(notice.getWorldState());
        } else if (notice.hasHoldings()) {
            setHoldings(Holdings.of(notice.getHoldings()));
        } else if (notice.hasAnnouncement()) {
            parts.listener.onAnnouncement(notice.getAnnouncement().getText());
        } else if (notice.hasGap()) {
            Wire.Gap gap = notice.getGap();
            for (Runnable events : giveUp(gap.getSettled(), gap.getDeferredList(), gap.getMotion())) {
                if (!ended) {
                    events.run();
                }
            }
        }
    }

    private void setHoldings(Holdings latest) {
        if (!latest.equals(holdings)) {
            holdings = latest;
            parts.listener.onHoldings(latest);
        }
    }

    /** Moves the avatar to where the server has it at a resume, and returns the calls to the listener. */
    private List<Runnable> moveToServerPosition(Wire.Entered entered) {
        mover.correct(Wire.Correction.newBuilder()
                .setNumber(entered.getCorrection())
                .setMotion(entered.getMotion())
                .build());
        Runnable displaced = () -> parts.listener.onDisplaced(avatar, MotionCodec.read(entered.getMotion()));
        if (currentWorld.key().equals(world)) {
            return List.of(displaced);
        }
        world = currentWorld.key();
        return List.of(() -> parts.listener.onWorldChanged(world), displaced, parts.replicas::dropStale);
    }

    /**
     * Stops awaiting verdicts up to a sequence number, and returns the calls to the listener. An unanswered walk is
     * answered with {@code motion}, which is the avatar's motion on the server whatever became of the walk.
     */
    private List<Runnable> giveUp(long command, List<Long> deferred, Wire.Motion motion) {
        List<Runnable> events = new ArrayList<>();
        for (long walk : mover.unansweredWalks(command)) {
            mover.applyWalkVerdict(Wire.Verdict.newBuilder()
                            .setCommand(walk)
                            .setMotion(motion)
                            .build())
                    .ifPresent(answer -> events.add(() -> reportWalk(answer)));
        }
        parts.messages
                .giveUp(pendingActions.giveUp(command, deferred))
                .forEach(action -> events.add(() -> parts.listener.onVerdict(action)));
        return events;
    }

    private void correct(Wire.Correction correction) {
        mover.correct(correction);
        if (correction.hasWorld()) {
            world = currentWorld.key();
            parts.listener.onWorldChanged(world);
            parts.replicas.dropStale();
        }
        if (ended) {
            return;
        }
        if (correction.getReason() == Refusal.REFUSAL_UNSPECIFIED) {
            parts.listener.onDisplaced(avatar, MotionCodec.read(correction.getMotion()));
        } else {
            parts.listener.onCorrected(avatar, correction.getReason());
        }
    }

    private void decide(Wire.Verdict verdict) {
        mover.applyWalkVerdict(verdict).ifPresentOrElse(this::reportWalk, () -> {
            Action action = pendingActions.remove(verdict.getCommand());
            if (action != null) {
                parts.messages.decide(action, verdict);
            }
        });
    }

    private void reportWalk(Wire.Verdict verdict) {
        if (verdict.hasMotion()) {
            parts.listener.onLed(verdict.getCommand(), MotionCodec.read(verdict.getMotion()));
        } else {
            parts.listener.onWalkRefused(verdict.getCommand(), verdict.getRefusal());
        }
    }

    private void takeSeat(Wire.OwnSeat own) {
        avatar.setSeat(own.hasSeat() ? Seat.of(own.getSeat()) : null);
        mover.carry(own.hasMotion() ? MotionCodec.read(own.getMotion()) : null);
        if (own.getKind() != drivenKind) {
            drivenKind = own.getKind();
            chooseRules();
        }
    }

    private void chooseRules() {
        mover.setRules(registry.kind(drivenKind != 0 ? drivenKind : kind)
                .map(known -> WelcomeCodec.read(known.getMovement()))
                .orElse(currentWorld.world().rules()));
    }

    private void confirmState(Wire.State state) {
        if (!state.getPartial() && state.getKind() != kind) {
            kind = state.getKind();
            chooseRules();
        }
        prediction.confirm(prediction.confirmed().after(state, registry));
    }
}
