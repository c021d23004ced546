package dev.plesio.client;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FootingCodec;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.ArrayList;
import java.util.List;

/** Answers a client's moves as a zone does, with the real verifier. It can also change constraints and teleport. */
final class VerifyingServer {
    final List<Refusal> refusals = new ArrayList<>();

    private final Rig rig;
    private final WorldInfo world;
    private final Verifier verifier;
    private final List<MovementConstraints> constraints = new ArrayList<>(List.of(MovementConstraints.USUAL));
    private MovementConstraints bound = MovementConstraints.USUAL;
    private VerifierState state;

    VerifyingServer(Rig rig) {
        this.rig = rig.pinging();
        this.world = rig.client.world().orElseThrow();
        this.verifier = new Verifier(world.rules(), world.terrain());
        VerifierState fresh =
                VerifierState.fresh(Motion.standing(Rig.T0, rig.avatar().position()), world.rules());
        this.state = new VerifierState(fresh.motion(), fresh.distanceLeftM(), fresh.climbLeftM(), Rig.FIRST_ECHO);
    }

    /** Verifies every move sent so far, and queues the answer for the client's next update. */
    void answer() {
        ServerFrame.Builder frame = ServerFrame.newBuilder();
        for (Wire.Command command : rig.commands()) {
            frame.setSettled(command.getNumber());
            if (command.getMove().getEcho() != state.correction()) {
                continue;
            }
            MovementConstraints movementConstraints =
                    constraints.get((int) command.getMove().getFooting());
            Motion move = MotionCodec.read(command.getMove().getMotion()).withMaxSpeed(movementConstraints.maxSpeed());
            Verifier.Verdict verdict = verifier.judge(
                    state,
                    bound.patches(),
                    move,
                    movementConstraints.patches(),
                    rig.earliestMs.get(command.getNumber()),
                    rig.nowMs);
            if (move.timeMs() < state.motion().timeMs() + state.motion().walkMs()) {
                refusals.add(Refusal.REFUSAL_OVERTAKEN);
            }
            bound = movementConstraints;
            state = verdict.state();
            if (verdict.refusal() != null) {
                refusals.add(verdict.refusal());
                frame.setCorrection(Wire.Correction.newBuilder()
                        .setNumber(state.correction())
                        .setCommand(command.getNumber())
                        .setReason(verdict.refusal())
                        .setMotion(MotionCodec.write(state.motion())));
            }
        }
        rig.sent.clear();
        rig.receive(frame);
    }

    /** Sends the client new movement constraints. */
    void offer(double maxSpeed, List<Patch> patches) {
        constraints.add(new MovementConstraints(constraints.size(), maxSpeed, patches));
        rig.receive(ServerFrame.newBuilder().setFooting(FootingCodec.write(newest())));
    }

    /** Sends the client a teleport or a push. */
    void displace(Motion motion) {
        bound = newest();
        state = new VerifierState(motion, state.distanceLeftM(), state.climbLeftM(), state.correction() + 1);
        rig.receive(ServerFrame.newBuilder()
                .setFooting(FootingCodec.write(bound))
                .setCorrection(Wire.Correction.newBuilder()
                        .setNumber(state.correction())
                        .setMotion(MotionCodec.write(motion))));
    }

    /** Where the server has the avatar now. */
    Vec3 position() {
        return world.on(world.terrain().with(bound.patches()))
                .track(state.motion())
                .positionAt(rig.nowMs);
    }

    private MovementConstraints newest() {
        return constraints.get(constraints.size() - 1);
    }
}
