package dev.plesio.client;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.ArrayList;
import java.util.List;

/** Answers a rig's moves as a zone does, with the real verifier. */
final class Judge {
    final List<Refusal> refusals = new ArrayList<>();

    private final Rig rig;
    private final WorldInfo world;
    private final Verifier verifier;
    private Verified state;

    Judge(Rig rig) {
        this.rig = rig;
        this.world = rig.client.world().orElseThrow();
        this.verifier = new Verifier(world.rules(), world.terrain());
        Verified fresh = Verified.fresh(Motion.standing(Rig.T0, rig.avatar().position()), world.rules());
        this.state = new Verified(fresh.motion(), fresh.distanceLeftM(), fresh.climbLeftM(), Rig.FIRST_ECHO);
    }

    /** Everything sent so far arrives now, and the verdicts reach the client's inbox. */
    void answer() {
        ServerFrame.Builder frame = ServerFrame.newBuilder();
        for (Wire.Command command : rig.commands()) {
            frame.setSettled(command.getNumber());
            if (command.getMove().getEcho() != state.correction()) {
                continue;
            }
            Verifier.Verdict verdict =
                    verifier.judge(state, Motions.read(command.getMove().getMotion()), rig.nowMs);
            state = verdict.state();
            if (verdict.refusal() != null) {
                refusals.add(verdict.refusal());
                frame.setCorrection(Wire.Correction.newBuilder()
                        .setNumber(state.correction())
                        .setCommand(command.getNumber())
                        .setReason(verdict.refusal())
                        .setMotion(Motions.write(state.motion())));
            }
        }
        rig.sent.clear();
        rig.receive(frame);
    }

    /** Where the server has the avatar now. */
    Vec3 position() {
        return world.track(state.motion()).positionAt(rig.nowMs);
    }
}
