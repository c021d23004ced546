package dev.plesio.client;

import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.motion.Footing;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.Welcomes;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client from its entry into the world on: its avatar, and what the server and its peers tell it there. */
final class Play {
    /** What a client has from before its entry. */
    record Parts(
            FrameClock time, Listener listener, Messages messages, Lists lists, Prediction prediction, Caches caches) {}

    final Avatar avatar;

    private final Parts parts;
    private final Catalogue catalogue;
    private final Uplink uplink;
    private final Outgoing outgoing;
    private final @Nullable Mesh mesh;
    private final Surroundings surroundings;
    private Footing footing;
    private int kind;
    private boolean ended;

    Play(
            Wire.Entered entered,
            Surroundings surroundings,
            Catalogue catalogue,
            Parts parts,
            Transport transport,
            Consumer<String> abandon,
            @Nullable Mesh mesh) {
        this.parts = parts;
        this.catalogue = catalogue;
        this.mesh = mesh;
        this.surroundings = surroundings;
        this.footing = surroundings.footing();
        this.uplink = new Uplink(transport, entered.getSettled());
        this.outgoing =
                new Outgoing(uplink, parts.prediction, parts.caches, catalogue, parts.time, parts.listener, mesh);
        Sender sender = new Sender(surroundings, entered, uplink, parts.listener, abandon);
        this.avatar = new Avatar(entered, parts.time, sender, new Walks(sender, uplink), parts.prediction);
        parts.messages.open(outgoing);
        if (mesh != null) {
            mesh.enter(avatar, catalogue);
        }
        confirm(entered.getState());
    }

    /** The surroundings have read the frame already. */
    void settle(ServerFrame frame) {
        avatar.settle(frame.getSettled());
        if (frame.hasCorrection()) {
            correct(frame.getCorrection());
        }
        if (frame.hasFooting() && !ended && !surroundings.footing().equals(footing)) {
            footing = surroundings.footing();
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
        if (mesh != null) {
            mesh.receive(delivery -> {
                if (!ended) {
                    parts.messages.deliver(delivery, true);
                }
            });
            mesh.report(uplink, parts.caches, false);
        }
    }

    void end() {
        ended = true;
        outgoing.close();
        avatar.holdStill();
        if (mesh != null) {
            mesh.report(uplink, parts.caches, true);
        }
    }

    private void read(Wire.Notice notice) {
        if (notice.hasDelivery() && (mesh == null || mesh.isNew(notice.getDelivery()))) {
            parts.messages.deliver(notice.getDelivery(), false);
        } else if (notice.hasVerdict()) {
            decide(notice.getVerdict());
        } else if (notice.hasOwnState()) {
            confirm(notice.getOwnState());
        } else if (notice.hasPresence()) {
            parts.lists.apply(notice.getPresence(), catalogue);
        } else if (notice.hasChannels()) {
            parts.lists.apply(notice.getChannels());
        } else if (notice.hasGroup()) {
            parts.lists.apply(notice.getGroup());
        }
    }

    private void correct(Wire.Correction correction) {
        avatar.correct(correction);
        if (correction.hasWorld()) {
            parts.listener.onWorldChanged(surroundings.key());
        }
        if (ended) {
            return;
        }
        if (correction.getReason() == Refusal.REFUSAL_UNSPECIFIED) {
            parts.listener.onDisplaced(avatar, Motions.read(correction.getMotion()));
        } else {
            parts.listener.onCorrected(avatar, correction.getReason());
        }
    }

    private void decide(Wire.Verdict verdict) {
        Wire.Verdict ofWalk = avatar.lead(verdict).orElse(null);
        if (ofWalk == null) {
            outgoing.decide(verdict);
        } else if (ofWalk.hasMotion()) {
            parts.listener.onLed(ofWalk.getCommand(), Motions.read(ofWalk.getMotion()));
        } else {
            parts.listener.onWalkRefused(ofWalk.getCommand(), ofWalk.getRefusal());
        }
    }

    private void confirm(Wire.State state) {
        if (!state.getPartial() && state.getKind() != kind) {
            kind = state.getKind();
            catalogue.kind(kind).ifPresent(known -> avatar.setRules(Welcomes.read(known.getMovement())));
        }
        parts.prediction.confirm(parts.prediction.confirmed().after(state, catalogue));
    }
}
