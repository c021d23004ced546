package dev.plesio.server.core.session;

import static dev.plesio.protocol.terrain.WorldKey.MAIN;
import static dev.plesio.server.core.session.LoopRig.CAVE;
import static dev.plesio.server.core.session.LoopRig.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.session.LoopRig.RigClient;
import dev.plesio.server.settings.SettingsException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Checks the packets that a gateway loop sends to clients, given what zones and Player actors report to it. */
class GatewayLoopTest {
    private static final long PLAYER = 5;
    private static final long WOLF = 101;
    private static final long BAT = 102;
    private static final Wire.State STATELESS = Wire.State.getDefaultInstance();
    private static final MovementConstraints SLOWED = new MovementConstraints(1, 2, List.of());

    private final LoopRig rig = new LoopRig();
    private final Motion standing = Motion.standing(rig.nowMs, Vec3.of(12, 10));
    private final RigClient ada = rig.join("ada", MAIN);

    GatewayLoopTest() throws SettingsException {}

    @Test
    void newMovementConstraintsAreSentImmediatelyAndOnlyOnce() {
        ada.frames.clear();
        ada.constraintHistory = new MovementConstraintHistory(
                MovementConstraints.USUAL, List.of(new MovementConstraintHistory.Offer(SLOWED, rig.nowMs)));

        ada.sendStatus();
        rig.run(10);
        assertThat(ada.client.avatar().orElseThrow().maxSpeed()).isEqualTo(2);

        ada.sendStatus();
        rig.run(1_000);
        assertThat(ada.frames).filteredOn(ServerFrame::hasFooting).hasSize(1);
    }

    @Test
    void clientThatEnteredOnAnOlderStateThanTheZoneHasIsToldToResume() {
        ada.lastCommand = 2;

        assertThatThrownBy(ada::sendStatusInSameEpoch).hasMessageContainingAll("sent away", "FAREWELL_UNAVAILABLE");
    }

    @Test
    void correctionCarriesItsOwnConstraintsAndNewerOnesFollowIt() {
        ada.frames.clear();
        ada.constraintHistory = new MovementConstraintHistory(
                SLOWED,
                List.of(new MovementConstraintHistory.Offer(new MovementConstraints(2, 3, List.of()), rig.nowMs)));

        ada.teleport(MAIN);
        rig.run(100);

        assertThat(ada.frames)
                .filteredOn(ServerFrame::hasFooting)
                .extracting(frame -> frame.getFooting().getNumber() + " " + frame.hasCorrection())
                .containsExactly("1 true", "2 false");
    }

    @Test
    void replicaExtrapolatesEachMotionWithThePatchesThatCameWithIt() {
        List<Patch> fence = List.of(new Patch(80, 0, 1, 100, true));
        Motion approaching =
                Motion.walking(rig.nowMs, Vec3.of(85, 10), Vec3.of(-20, 0)).withMaxSpeed(20);
        rig.delta(MAIN, null, rig.entry(WOLF, approaching, STATELESS, Visibility.EVERYONE));
        rig.delta(MAIN, fence, rig.entry(BAT, approaching, STATELESS, Visibility.EVERYONE));

        rig.run(2_000);

        assertThat(ada.seen()).containsExactly(WOLF);
    }

    @Test
    void snapshotIsExtrapolatedWithItsPatches() {
        Motion passing =
                Motion.walking(rig.nowMs, Vec3.of(12, 10), Vec3.of(20, 0)).withMaxSpeed(20);
        rig.snapshotPatches = List.of(new Patch(20, 0, 1, 100, true));
        rig.snapshotEntries = List.of(rig.entry(WOLF, passing, STATELESS, Visibility.EVERYONE));
        ada.client.close();
        rig.run(6_000);
        assertThat(rig.loop.isEmpty()).isTrue();

        assertThat(rig.join("bob", MAIN).seen()).containsExactly(WOLF);
    }

    @Test
    void entryIntoAnInstanceDescribesIt() {
        RigClient bob = rig.join("bob", CAVE);

        assertThat(bob.client.worldKey()).isEqualTo(CAVE);
        assertThat(bob.client.world().orElseThrow().terrain().width()).isEqualTo(40);
        assertThat(ada.frames).noneMatch(frame -> frame.getEntered().hasWorld());
    }

    @Test
    void teleportToAnotherWorldRemovesTheOldWorldsEntitiesAndEvents() {
        rig.join("bob", MAIN);
        show(WOLF, STATELESS);
        ada.frames.clear();
        rig.delta(MAIN, null, rig.entry(WOLF, standing, STATELESS, Visibility.EVERYONE, howl()));
        rig.snapshotEntries = List.of(rig.entry(BAT, standing, STATELESS, Visibility.EVERYONE));

        ada.teleport(CAVE);
        rig.run(10);
        rig.delta(MAIN, null, rig.entry(WOLF, standing, STATELESS, Visibility.EVERYONE, howl()));
        rig.run(400);

        assertThat(ada.frames.get(0).getCorrection().getWorld().getMap()).isEqualTo("cave");
        assertThat(ada.frames.get(0).getLeavesList()).containsExactly(0);
        assertThat(ada.all(ServerFrame::getNoticesList)).isEmpty();
        assertThat(ada.seen()).containsExactly(BAT);
    }

    @Test
    void worldIsSentEvenIfARefusalFollowsTheTeleportAndAgainOnReturn() {
        show(WOLF, STATELESS);
        ada.teleport(new WorldKey("cave", "6"));
        ada.teleport(CAVE);
        ada.correction++;
        ada.lastCorrection = new EntityState.Correction(1, Refusal.REFUSAL_JUMP);
        ada.sendStatus();
        rig.run(10);
        assertThat(ada.client.worldKey()).isEqualTo(CAVE);
        assertThat(ada.seen()).isEmpty();

        ada.teleport(MAIN);
        rig.run(400);

        assertThat(ada.client.world().orElseThrow().terrain().width()).isEqualTo(100);
        assertThat(ada.seen()).containsExactly(WOLF);
    }

    @Test
    void entityThatHidesLeavesTheViewBeforeItsOtherChangesAreSent() {
        RigClient bob = rig.join("bob", MAIN);
        show(WOLF, STATELESS);
        ada.frames.clear();
        LocalEvent secret = howl();

        rig.delta(
                MAIN,
                null,
                rig.entry(
                        WOLF,
                        Motion.standing(rig.nowMs, START),
                        state(1, 1, 0),
                        Visibility.except(List.of(ada.id)),
                        secret));
        rig.run(1_000);

        assertThat(ada.seen()).isEmpty();
        assertThat(ada.all(ServerFrame::getMotionsList)).isEmpty();
        assertThat(ada.all(ServerFrame::getStatesList)).isEmpty();
        assertThat(bob.all(ServerFrame::getNoticesList)).hasSize(1);

        rig.delta(MAIN, null, rig.entry(WOLF, standing, STATELESS, Visibility.EVERYONE, secret, howl()));
        rig.run(400);

        assertThat(ada.seen()).containsExactly(WOLF);
        assertThat(ada.all(ServerFrame::getNoticesList)).isEmpty();
    }

    @Test
    void hiddenPlayerHasNoPeersAmongThoseItIsHiddenFrom() {
        show(PLAYER, STATELESS);

        ada.visibility = Visibility.NOBODY;
        ada.sendStatus();
        rig.run(10);
        assertThat(ada.all(ServerFrame::getPeersList))
                .extracting(Wire.Peer::getPort)
                .containsExactly(4_000, 0);

        show(PLAYER + 1, STATELESS);
        ada.visibility = Visibility.only(List.of(PLAYER));
        ada.sendStatus();
        rig.run(10);

        assertThat(ada.all(ServerFrame::getPeersList))
                .extracting(peer -> peer.getHandle() + ":" + peer.getPort())
                .containsExactly("0:4000", "0:0", "0:4000");
    }

    @Test
    void eachViewerIsSentTheFieldsThatChangedSinceItsLastFrame() {
        RigClient slow = rig.join("slow", MAIN);
        show(WOLF, state(1, 1, 0));
        slow.writable = false;

        show(WOLF, state(1, 2, 0));
        show(WOLF, state(0, 2, 0));
        slow.writable = true;
        rig.run(100);
        RigClient late = rig.join("late", MAIN);

        assertThat(ada.all(ServerFrame::getStatesList))
                .containsExactly(state(1, 1, 0), part(state(0, 2, 0)), part(state(0, 0, 0), 1));
        assertThat(slow.all(ServerFrame::getStatesList)).containsExactly(state(1, 1, 0), part(state(0, 2, 0), 1));
        assertThat(late.all(ServerFrame::getStatesList)).containsExactly(state(0, 2, 0));
    }

    @Test
    void changeOfKindSendsEverything() {
        Wire.State other = state(1, 1, 3).toBuilder().setKind(2).build();

        show(WOLF, state(1, 1, 0));
        show(WOLF, other);
        show(WOLF, STATELESS);

        assertThat(ada.all(ServerFrame::getStatesList)).containsExactly(state(1, 1, 0), other, STATELESS);
    }

    @Test
    void slowTickYieldsAndTheNextServesTheRest() {
        RigClient bob = rig.join("bob", MAIN);
        ada.teleport(MAIN);
        bob.teleport(MAIN);
        ada.frames.clear();
        bob.frames.clear();

        assertThat(rig.loop.tick(() -> rig.nowMs += 200)).isTrue();
        assertThat(ada.frames.size() + bob.frames.size()).isOne();
        assertThat(rig.loop.lagMs(rig.nowMs)).isGreaterThan(100);

        assertThat(rig.loop.tick(() -> rig.nowMs)).isFalse();
        assertThat(List.of(ada.frames, bob.frames))
                .allMatch(frames -> frames.get(0).hasCorrection());
        assertThat(rig.loop.lagMs(rig.nowMs)).isZero();
    }

    private void show(long id, Wire.State state) {
        rig.delta(MAIN, null, rig.entry(id, standing, state, Visibility.EVERYONE));
        rig.run(400);
    }

    private LocalEvent howl() {
        Wire.Notice.Builder notice =
                Wire.Notice.newBuilder().setDelivery(Wire.Delivery.newBuilder().setSender(WOLF));
        return new LocalEvent(
                ClientMessage.of(ClientMessage.Kind.OTHER, rig.nowMs, notice).after(0, rig.nowMs), 1, List.of());
    }

    /** A state with three numbers. */
    private static Wire.State state(int first, int second, int third) {
        Wire.Vector fields =
                Wire.Vector.newBuilder().setX(first).setY(second).setZ(third).build();
        return Wire.State.newBuilder()
                .setKind(1)
                .setFields(fields.toByteString())
                .build();
    }

    private static Wire.State part(Wire.State changed, Integer... cleared) {
        return changed.toBuilder()
                .setPartial(true)
                .addAllCleared(List.of(cleared))
                .build();
    }
}
