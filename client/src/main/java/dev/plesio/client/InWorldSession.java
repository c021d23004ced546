package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.MessageRegistry;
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

/** A client from its entry into the world on: its avatar, and what the server and its peers tell it there. */
final class InWorldSession {
    /** What a client has from before its entry. */
    record Parts(
            FrameClock time,
            Listener listener,
            Messages messages,
            Lists lists,
            StatePrediction prediction,
            Replicas replicas) {}

    final Avatar avatar;

    private final Parts parts;
    private final CommandSender commandSender;
    private final PendingActions pendingActions;
    private final MotionSender sender;
    private final WalkRequests walks;
    private final @Nullable PeerToPeer peerToPeer;
    private final CurrentWorld currentWorld;
    private MessageRegistry registry;
    private WorldKey world;
    private MovementConstraints constraints;
    private @Nullable Holdings holdings;
    private int kind;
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
        this.pendingActions =
                new PendingActions(commandSender, parts.prediction, parts.time, parts.listener, peerToPeer);
        this.sender = new MotionSender(currentWorld, entered, commandSender, parts.listener);
        this.walks = new WalkRequests(sender, commandSender);
        this.avatar = new Avatar(entered, parts.time, sender, walks, parts.prediction);
        parts.messages.open(pendingActions);
        if (peerToPeer != null) {
            peerToPeer.enter(avatar, registry);
        }
        confirm(entered.getState());
    }

    Holdings holdings() {
        return holdings == null ? Holdings.NONE : holdings;
    }

    void interrupt(long lastHeardMs) {
        interrupted = true;
        commandSender.interrupt();
        parts.replicas.strand(
                lastHeardMs + sender.rules().maxAgeMs() - parts.time.now().steadyMs());
        if (peerToPeer != null) {
            peerToPeer.report(commandSender, true);
        }
    }

    /** Why the client must end, if too many commands wait. */
    Optional<String> overflow() {
        return commandSender.overflow();
    }

    /**
     * Carries on over another connection. The surroundings have read the frame already. The listener hears nothing until
     * all is in order, as it may send commands of its own.
     */
    void resume(Wire.Entered entered, MessageRegistry newCatalogue, Connection connection) {
        boolean resends = entered.getResumed() && commandSender.hasAllAfter(entered.getSettled());
        if (resends) {
            commandSender.resume(connection, entered.getSettled());
        } else {
            commandSender.restart(connection, entered.getSettled());
        }
        interrupted = false;
        registry = newCatalogue;
        kind = 0;
        avatar.resume(entered);
        if (peerToPeer != null) {
            peerToPeer.enter(avatar, registry);
        }
        parts.replicas.strand(Replicas.REBUILD_MS);
        parts.lists.apply(Wire.Channels.getDefaultInstance());
        List<Runnable> news = new ArrayList<>();
        if (!entered.getResumed()) {
            confirm(entered.getState());
            news.addAll(parts.lists.clear());
        }
        if (!resends
                || entered.getCorrection() != sender.echo()
                || !currentWorld.key().equals(world)) {
            news.addAll(follow(entered));
        }
        boolean whole = resends && !entered.getNoticesLost();
        if (!whole) {
            news.addAll(giveUp(resends ? entered.getSettled() : Long.MAX_VALUE, List.of(), entered.getMotion()));
        }
        Resumption how =
                whole ? Resumption.WHOLE : entered.getResumed() ? Resumption.NOTICES_LOST : Resumption.NEW_START;
        news.add(() -> parts.listener.onResumed(how));
        for (int i = 0; i < news.size() && !ended; i++) {
            news.get(i).run();
        }
    }

    /** The surroundings have read the frame already. */
    void settle(ServerFrame frame) {
        commandSender.settle(frame.getSettled());
        sender.settle(frame.getSettled());
        if (frame.hasCorrection()) {
            correct(frame.getCorrection());
        }
        if ((frame.hasFooting() || frame.hasEntered())
                && !ended
                && !currentWorld.constraints().equals(constraints)) {
            constraints = currentWorld.constraints();
            parts.listener.onFootingChanged(avatar);
        }
    }

    /** Any call to the listener may close the client, which must then hear no more. */
    void read(List<Wire.Notice> notices) {
        for (int i = 0; i < notices.size() && !ended; i++) {
            read(notices.get(i));
        }
    }

    /** Does what is left of a frame once the server's news is in. */
    void carryOn() {
        avatar.carryOn();
        // Play goes on for as long as the server would still accept its moves. Then both ends stop the avatar.
        avatar.setSilenced(ended
                || parts.time.now().steadyMs() - commandSender.answeredMs()
                        >= sender.rules().maxAgeMs());
        if (!interrupted && parts.replicas.hasStranded()) {
            parts.replicas.dropStrandedBeyond(currentWorld.world().viewRadiusM(), avatar.position());
        }
        parts.replicas.dropStrandedIfDue();
        for (Action action : pendingActions.giveUpExcess()) {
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

    void end() {
        ended = true;
        pendingActions.close();
        avatar.holdStill();
        if (peerToPeer != null) {
            peerToPeer.report(commandSender, true);
        }
    }

    /** Tells the listener, after the end, of the actions that are left without a verdict. */
    void giveUpAll() {
        pendingActions.giveUp(Long.MAX_VALUE, List.of()).forEach(parts.listener::onVerdict);
    }

    private void read(Wire.Notice notice) {
        if (notice.hasDelivery() && (peerToPeer == null || peerToPeer.isNew(notice.getDelivery()))) {
            parts.messages.deliver(notice.getDelivery(), false);
        } else if (notice.hasVerdict()) {
            decide(notice.getVerdict());
        } else if (notice.hasOwnState()) {
            confirm(notice.getOwnState());
        } else if (notice.hasPresence()) {
            parts.lists.apply(notice.getPresence(), registry);
        } else if (notice.hasChannels()) {
            parts.lists.apply(notice.getChannels());
        } else if (notice.hasGroup()) {
            parts.lists.apply(notice.getGroup());
        } else if (notice.hasHoldings()) {
            hold(Holdings.of(notice.getHoldings()));
        } else if (notice.hasAnnouncement()) {
            parts.listener.onAnnouncement(notice.getAnnouncement().getText());
        } else if (notice.hasGap()) {
            Wire.Gap gap = notice.getGap();
            for (Runnable news : giveUp(gap.getSettled(), gap.getDeferredList(), gap.getMotion())) {
                if (!ended) {
                    news.run();
                }
            }
        }
    }

    private void hold(Holdings told) {
        if (!told.equals(holdings)) {
            holdings = told;
            parts.listener.onHoldings(told);
        }
    }

    /** Puts the avatar where a resume has found it, and returns the calls that tell the listener. */
    private List<Runnable> follow(Wire.Entered entered) {
        avatar.correct(Wire.Correction.newBuilder()
                .setNumber(entered.getCorrection())
                .setMotion(entered.getMotion())
                .build());
        Runnable displaced = () -> parts.listener.onDisplaced(avatar, MotionCodec.read(entered.getMotion()));
        if (currentWorld.key().equals(world)) {
            return List.of(displaced);
        }
        world = currentWorld.key();
        return List.of(() -> parts.listener.onWorldChanged(world), displaced, parts.replicas::dropStranded);
    }

    /**
     * Stops awaiting verdicts on the commands up to one, and returns the calls that tell the listener. Whatever became of
     * a walk among them, the server has the avatar on this motion.
     */
    private List<Runnable> giveUp(long command, List<Long> spared, Wire.Motion motion) {
        List<Runnable> news = new ArrayList<>();
        for (long walk : walks.unanswered(command)) {
            avatar.lead(Wire.Verdict.newBuilder()
                            .setCommand(walk)
                            .setMotion(motion)
                            .build())
                    .ifPresent(answer -> news.add(() -> tell(answer)));
        }
        pendingActions.giveUp(command, spared).forEach(action -> news.add(() -> parts.listener.onVerdict(action)));
        return news;
    }

    private void correct(Wire.Correction correction) {
        avatar.correct(correction);
        if (correction.hasWorld()) {
            world = currentWorld.key();
            parts.listener.onWorldChanged(world);
            parts.replicas.dropStranded();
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
        avatar.lead(verdict).ifPresentOrElse(this::tell, () -> pendingActions.decide(verdict, registry));
    }

    private void tell(Wire.Verdict ofWalk) {
        if (ofWalk.hasMotion()) {
            parts.listener.onLed(ofWalk.getCommand(), MotionCodec.read(ofWalk.getMotion()));
        } else {
            parts.listener.onWalkRefused(ofWalk.getCommand(), ofWalk.getRefusal());
        }
    }

    private void confirm(Wire.State state) {
        if (!state.getPartial() && state.getKind() != kind) {
            kind = state.getKind();
            registry.kind(kind).ifPresent(known -> avatar.setRules(WelcomeCodec.read(known.getMovement())));
        }
        parts.prediction.confirm(parts.prediction.confirmed().after(state, registry));
    }
}
