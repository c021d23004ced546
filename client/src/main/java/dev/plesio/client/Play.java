package dev.plesio.client;

import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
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
    private int kind;
    private boolean ended;

    Play(
            Wire.Entered entered,
            WorldInfo world,
            Catalogue catalogue,
            Parts parts,
            Transport transport,
            Consumer<String> abandon,
            @Nullable Mesh mesh) {
        this.parts = parts;
        this.catalogue = catalogue;
        this.mesh = mesh;
        this.uplink = new Uplink(transport, entered.getSettled());
        this.outgoing =
                new Outgoing(uplink, parts.prediction, parts.caches, catalogue, parts.time, parts.listener, mesh);
        Sender sender = new Sender(world, entered, uplink, parts.listener, abandon);
        this.avatar = new Avatar(entered, world, parts.time, sender, new Walks(world, uplink), parts.prediction);
        parts.messages.open(outgoing);
        if (mesh != null) {
            mesh.enter(avatar, catalogue);
        }
        confirm(entered.getState());
    }

    void settle(ServerFrame frame) {
        avatar.settle(frame.getSettled());
        if (frame.hasCorrection()) {
            avatar.correct(frame.getCorrection());
            parts.listener.onCorrected(avatar, frame.getCorrection().getReason());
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
        avatar.keepWalking();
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
        }
    }

    private void decide(Wire.Verdict verdict) {
        if (!avatar.lead(verdict)) {
            outgoing.decide(verdict);
        } else if (verdict.hasMotion()) {
            parts.listener.onLed(verdict.getCommand(), Motions.read(verdict.getMotion()));
        } else {
            parts.listener.onWalkRefused(verdict.getCommand(), verdict.getRefusal());
        }
    }

    private void confirm(Wire.State state) {
        if (state.getKind() != kind) {
            kind = state.getKind();
            catalogue.kind(kind).ifPresent(known -> avatar.setRules(Welcomes.read(known.getMovement())));
        }
        parts.prediction.confirm(State.of(state, catalogue));
    }
}
