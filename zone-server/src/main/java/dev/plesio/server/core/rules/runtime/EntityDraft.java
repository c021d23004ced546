package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Subject;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.rules.definition.KindRules;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** An entity during a rule. Its changes are thrown away if the rule fails. */
public abstract class EntityDraft implements Subject {
    /** With what may be waiting already, the avatar still fits a message between nodes. */
    private static final int MAX_SENT_BYTES = 64_000;

    private static final Duration MAX_PUSH = Duration.ofSeconds(2);

    public final ZoneRuleContext turn;
    final TimersDraft timersDraft;
    final GameplayState before;
    private final RuleEntity original;
    private final long atMs;
    WorldKey world;
    Track track;
    Locomotion locomotion;
    EncodedState encodedState;
    GameplayState.Sent sent;
    private Visibility visibility;
    private boolean displaced;
    private boolean changed;
    private int sentBytes;
    private int shownBytes;

    /** Its position is that of {@code atMs}. */
    EntityDraft(ZoneRuleContext turn, RuleEntity entity, long action, long atMs) {
        this.turn = turn;
        this.original = entity;
        this.atMs = atMs;
        this.before = entity.gameplay();
        this.timersDraft = new TimersDraft(turn, before.timers(), action);
        this.world = entity.world();
        this.track = entity.track();
        this.displaced = entity.displaced();
        this.locomotion = before.locomotion();
        this.encodedState = before.encodedState().kind() == 0 ? turn.game.firstSheet() : before.encodedState();
        this.sent = before.sent();
        this.visibility = before.visibility();
    }

    /** The entity as the rule has left it. */
    abstract RuleEntity finish();

    /** Makes the motion fit a new maximum speed. */
    abstract void changeSpeed();

    @Override
    public final long id() {
        return original.id();
    }

    @Override
    public final boolean isPlayer() {
        return !NpcIds.isNpc(id());
    }

    @Override
    public final Vec3 position() {
        return track.positionAt(atMs);
    }

    @Override
    public final Vec3 velocity() {
        return track.velocityAt(atMs);
    }

    @Override
    public final Orientation orientation() {
        return track.orientationAt(atMs);
    }

    @Override
    public final boolean is(Class<? extends Message> kind) {
        return turn.game.kindOf(kind).number == encodedState.kind();
    }

    @Override
    public final <S extends Message> S state(Class<S> kind) {
        return turn.game.read(kind, encodedState.kind(), encodedState.whole());
    }

    @Override
    public final void setState(Message state) {
        double speed = maxSpeed();
        EncodedState newSheet = turn.game.sheetOf(state, isPlayer());
        turn.requireUnderWay();
        changed |= !newSheet.isSameAs(before.encodedState());
        encodedState = newSheet;
        if (maxSpeed() != speed) {
            changeSpeed();
        }
    }

    @Override
    public final void after(Duration delay, Message message) {
        change();
        timersDraft.after(delay, message);
    }

    @Override
    public final void cancel(Class<? extends Message> type) {
        change();
        timersDraft.cancel(type);
    }

    @Override
    public final void show(Message message) {
        Wire.Delivery.Builder delivery =
                turn.encoder.fromRules(message, Wire.Scope.SCOPE_LOCAL).setSender(id());
        utter(turn.encoder.of(delivery), turn.game.routeOf(message), List.of());
    }

    @Override
    public final Visibility visibility() {
        return visibility;
    }

    @Override
    public final void setVisibility(Visibility newVisibility) {
        change();
        if (!visibility.equals(Visibility.EVERYONE) && !visibility.equals(newVisibility)) {
            // A mirror may never learn that it was hidden in between, and would pass on what it showed then.
            sent = new GameplayState.Sent(sent.lastNumber(), List.of(), sent.pendingMessages());
        }
        visibility = Objects.requireNonNull(newVisibility);
    }

    @Override
    public final double maxSpeed() {
        return speed() == Locomotion.ROOTED ? 0 : speed();
    }

    @Override
    public final void setMaxSpeed(double metresPerSecond) {
        setSpeed(Locomotion.speed(checkedSpeed(metresPerSecond)));
    }

    @Override
    public final void resetMaxSpeed() {
        setSpeed(0);
    }

    @Override
    public final void teleport(Vec3 position) {
        teleport(world, terrain(), position);
    }

    final void teleport(WorldKey destination, Terrain ground, Vec3 position) {
        MotionRules rules = turn.environment.world().rules();
        if (!turn.withNewDoors(destination, ground).isOpen(position)
                || position.z() < 0
                || position.z() > rules.maxHeightM()) {
            throw new IllegalArgumentException("cannot teleport to " + position + " in " + destination
                    + ", which is in a wall, in a closed door or outside the world");
        }
        world = destination;
        double speed = speed() == rules.maxSpeed() ? 0 : speed();
        displace(Motion.standing(startMs(), position).withWalkMs(1).withMaxSpeed(speed), ground, 0);
    }

    @Override
    public final void push(Vec3 displacement, Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0
                || duration.compareTo(MAX_PUSH) > 0
                || !displacement.isFinite()) {
            throw new IllegalArgumentException(
                    "a push goes a finite way in 1 ms to 2 s, and not " + displacement + " in " + duration);
        }
        int lengthMs = (int)
                Math.min(duration.toMillis(), turn.environment.world().rules().horizonMs());
        Vec3 velocity = Vec3.of(displacement.x(), displacement.y()).times(1000.0 / lengthMs);
        double speed = Locomotion.speed(checkedSpeed(velocity.groundLength()));
        long startMs = startMs();
        displace(
                Motion.walking(startMs, track.positionAt(startMs), velocity)
                        .withWalkMs(lengthMs)
                        .withMaxSpeed(speed),
                terrain(),
                startMs + lengthMs);
    }

    final KindRules kind() {
        return turn.game.kind(encodedState.kind());
    }

    final double speed() {
        return locomotion.maxSpeed() == 0 ? kind().maxSpeed : locomotion.maxSpeed();
    }

    final void change() {
        turn.requireUnderWay();
        changed = true;
    }

    final void utter(ClientMessage clientMessage, Wire.Route route, List<Long> reached) {
        LocalEvent event = new LocalEvent(numbered(clientMessage), route.getPriority(), reached);
        spend(event.bytes());
        shownBytes += event.bytes();
        if (shownBytes > GameplayState.Sent.ECHO_BYTES) {
            throw new IllegalStateException(
                    "one rule may send at most " + GameplayState.Sent.ECHO_BYTES + " bytes of local messages");
        }
        sent = sent.plus(event);
    }

    final ClientMessage numbered(ClientMessage clientMessage) {
        change();
        return clientMessage.after(sent.lastNumber(), turn.nowMs());
    }

    final void spend(int bytes) {
        sentBytes += bytes;
        if (sentBytes > MAX_SENT_BYTES) {
            throw new IllegalStateException("one rule may send at most " + MAX_SENT_BYTES + " bytes");
        }
    }

    /** The same object as before if the rule has only looked, so that nobody need be told anything. */
    final RuleEntity entity(GameplayState.Phase phase, GameplayState.Lists lists, ConnectionInfo connectionInfo) {
        if (!changed && timersDraft.timers.equals(before.timers())) {
            return original;
        }
        GameplayState gameplay = new GameplayState(
                before.revision() + 1,
                before.name(),
                phase,
                encodedState,
                lists,
                connectionInfo,
                sent.withoutOldLocalEvents(turn.nowMs()),
                visibility,
                timersDraft.timers,
                locomotion,
                before.triggers(),
                before.refs());
        return new RuleEntity(id(), world, track, gameplay, displaced);
    }

    private Terrain terrain() {
        return world.equals(original.world())
                ? turn.environment.world().terrain()
                : turn.environment.maps.gameMap(world.map()).terrain();
    }

    /** Another node, whose clock is a little ahead, may have timed the last motion. */
    private long startMs() {
        return Math.max(turn.nowMs(), track.motion().timeMs());
    }

    private void displace(Motion motion, Terrain ground, long pushedUntilMs) {
        change();
        displaced = true;
        locomotion = locomotion.halted(pushedUntilMs);
        track = new Track(
                motion.withOrientation(track.orientationAt(motion.timeMs())).rounded(),
                turn.environment.world().rules(),
                ground);
    }

    private void setSpeed(double newSpeed) {
        if (newSpeed != locomotion.maxSpeed()) {
            change();
            locomotion = locomotion.at(newSpeed);
            changeSpeed();
        }
    }

    private double checkedSpeed(double metresPerSecond) {
        double limit = Locomotion.speedLimit(turn.environment.world());
        if (!(metresPerSecond >= 0 && metresPerSecond <= limit)) {
            throw new IllegalArgumentException(
                    "a speed is from 0 to " + limit + " m/s in this world, and not " + metresPerSecond);
        }
        return metresPerSecond;
    }
}
