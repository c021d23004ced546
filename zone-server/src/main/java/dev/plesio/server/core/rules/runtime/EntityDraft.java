package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Ride;
import dev.plesio.game.Subject;
import dev.plesio.game.Visibility;
import dev.plesio.game.Zone;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.rules.definition.MessageType;
import dev.plesio.server.core.rules.query.SpatialQueries;
import dev.plesio.server.core.rules.solids.SolidShape;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The mutable copy of an entity that a rule works on. It is discarded if the rule fails. */
public abstract class EntityDraft implements Subject {
    /** Low enough that the entity, with its earlier pending messages, still fits in one message between nodes. */
    private static final int MAX_SENT_BYTES = 64_000;

    private static final Duration MAX_PUSH = Duration.ofSeconds(2);

    final ZoneRuleContext context;

    final GameplayState before;
    private final RuleEntity original;
    private final long atMs;
    WorldKey world;
    Track track;
    Locomotion locomotion;
    EncodedState encodedState;
    GameplayState.Sent sent;
    PendingTimers timers;
    GameplayState.Phase phase;
    GameplayState.Lists lists;
    ConnectionInfo connectionInfo;

    /** The command whose deferred verdict this rule may give. */
    final long command;

    private Visibility visibility;
    private boolean displaced;
    private boolean changed;
    private boolean sealed;
    private int sentBytes;
    private int shownBytes;

    /** The rule sees the entity at its position at {@code atMs}. */
    EntityDraft(ZoneRuleContext context, RuleEntity entity, long command, long atMs) {
        this.context = context;
        this.original = entity;
        this.atMs = atMs;
        this.before = entity.gameplay();
        this.command = command;
        this.world = entity.world();
        this.track = entity.track();
        this.displaced = entity.displaced();
        this.locomotion = before.locomotion();
        this.encodedState = before.encodedState();
        this.sent = before.sent();
        this.timers = before.timers();
        this.phase = before.isSettling() ? GameplayState.Phase.SETTLING : GameplayState.Phase.PLAYING;
        this.lists = before.lists();
        this.connectionInfo = before.connectionInfo();
        this.visibility = before.visibility();
    }

    /** The zone, as the rule that works on this draft sees it. */
    public final Zone zone() {
        return context;
    }

    /** Adapts the motion to a new maximum speed. A player's client does that, once the zone has told it. */
    void changeSpeed() {}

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
        return locomotion.riding().placement().positionAt(track, atMs);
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
        return context.game.kinds().of(kind).number() == encodedState.kind();
    }

    @Override
    public final <S extends Message> S state(Class<S> kind) {
        return context.game.kinds().decode(kind, encodedState.kind(), encodedState.message());
    }

    @Override
    public final void setState(Message state) {
        double speed = maxSpeed();
        EncodedState newState = context.game.kinds().encode(encodedState, state, isPlayer());
        requireOpen();
        if (context.game.kinds().haveSolids()) {
            keepBox(newState);
        }
        changed |= !newState.isSameAs(before.encodedState());
        encodedState = newState;
        if (maxSpeed() != speed) {
            changeSpeed();
        }
    }

    @Override
    public final void after(Duration delay, Message message) {
        requireOpen();
        timers = timers.plus(context.newTimer(delay, message, command));
    }

    @Override
    public final void cancel(Class<? extends Message> type) {
        requireOpen();
        timers = timers.withoutTimers(type);
    }

    @Override
    public final void show(Message message) {
        MessageType type = context.game.typeOf(message);
        emitLocalEvent(type.deliveryFromRule(message, nowMs(), Wire.Scope.SCOPE_LOCAL), type.route(), List.of());
    }

    @Override
    public final Visibility visibility() {
        return visibility;
    }

    @Override
    public final void setVisibility(Visibility newVisibility) {
        requireNotSolid("be hidden");
        markChanged();
        if (!visibility.equals(Visibility.EVERYONE) && !visibility.equals(newVisibility)) {
            // Drop the recent local events. A replica may miss that the entity was hidden in between, and would then
            // pass on events from that time.
            sent = new GameplayState.Sent(sent.lastNumber(), List.of(), sent.pendingMessages());
        }
        visibility = Objects.requireNonNull(newVisibility);
    }

    @Override
    public final double maxSpeed() {
        return speed() == Locomotion.IMMOBILE ? 0 : speed();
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
        teleport(world, position);
    }

    final void teleport(WorldKey destination, Vec3 position) {
        Terrain terrain = terrainOf(destination);
        MotionRules rules = worldInfo().rules();
        Terrain withNewDoors = destination.equals(context.worldKey()) ? context.terrainWithNewDoors() : terrain;
        if (!withNewDoors.geometry().isOpen(position) || !terrain.spans(position.z(), rules.maxHeightM())) {
            throw new IllegalArgumentException("cannot teleport to " + position + " in " + destination
                    + ", which is in a wall, a closed door or a solid entity, or outside the world"
                    + (terrain.isLevel() ? ", or has no floor under it" : ""));
        }
        setRiding(locomotion.riding().displaced(!destination.equals(world), nowMs()));
        world = destination;
        double speed = speed() == rules.maxSpeed() ? 0 : speed();
        displace(InstantMotion.at(startMs(), position).withMaxSpeed(speed), terrain, 0);
    }

    @Override
    public final void push(Vec3 displacement, Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0
                || duration.compareTo(MAX_PUSH) > 0
                || !displacement.isFinite()) {
            throw new IllegalArgumentException(
                    "a push goes a finite way in 1 ms to 2 s, and not " + displacement + " in " + duration);
        }
        int lengthMs = (int) Math.min(duration.toMillis(), worldInfo().rules().horizonMs());
        Vec3 velocity = Vec3.of(displacement.x(), displacement.y()).times(1000.0 / lengthMs);
        double speed = Locomotion.speed(checkedSpeed(velocity.groundLength()));
        setRiding(locomotion.riding().displaced(false, nowMs()));
        long startMs = startMs();
        Motion motion = Motion.walking(startMs, track.positionAt(startMs), velocity);
        Terrain terrain = terrainOf(world);
        if (terrain.isLevel()) {
            motion = overFloor(motion, lengthMs, LevelGeometry.of(terrain));
        }
        displace(motion.withWalkMs(lengthMs).withMaxSpeed(speed), terrain, startMs + lengthMs);
    }

    /** Aims a push at the floor where it ends. A player may be pushed over a drop, but an NPC would not fall. */
    private Motion overFloor(Motion push, int lengthMs, LevelGeometry level) {
        Vec3 from = push.position();
        Vec3 end = level.slide(from, from.plus(push.velocity().times(lengthMs / 1000.0)), isPlayer());
        int movingMs = (int)
                Math.round(1000 * from.groundDistanceTo(end) / push.velocity().groundLength());
        return movingMs == 0
                ? push.withVelocity(Vec3.ZERO)
                : push.withVelocity(end.minus(from).times(1000.0 / movingMs))
                        .withStopMs(movingMs < lengthMs ? movingMs + 1 : 0);
    }

    @Override
    public final double distanceTo(Entity other) {
        return SpatialQueries.distance(track.terrain(), position(), other.position());
    }

    @Override
    public final Optional<Ride> riding() {
        return locomotion.riding().ride();
    }

    @Override
    public final List<Ride> riders() {
        return locomotion.riding().riderRides();
    }

    @Override
    public final void ride(Entity carrier, String seat) {
        askForSeat(carrier, seat, false);
    }

    @Override
    public final boolean dismount() {
        return setRiding(locomotion.riding().refused("the rider has dismounted").dismounted(nowMs()));
    }

    @Override
    public final boolean eject(long rider) {
        return setRiding(locomotion.riding().ejected(rider));
    }

    final void askForSeat(Entity carrier, String seat, boolean driving) {
        requireNotSolid("ride");
        if (carrier.id() == id()) {
            throw new IllegalArgumentException("an entity cannot ride on itself");
        }
        context.game.kinds().requireSeat(carrier, seat);
        setRiding(locomotion.riding().ask(new Ride(id(), carrier.id(), seat, driving), nowMs()));
    }

    /** Returns whether that is a change. */
    final boolean setRiding(Riding riding) {
        requireOpen();
        boolean differs = !riding.equals(locomotion.riding());
        if (differs) {
            markChanged();
            locomotion = locomotion.with(riding);
        }
        return differs;
    }

    /** Charges what the rule has sent, and a teleport into an instance. Throws if that exceeds a quota. */
    final void chargeTo(Quotas quotas, String rule) {
        if (context.hasEffects() || !sent.pendingMessages().isEmpty()) {
            quotas.sendRates.chargeEntity(rule, context.effects(), sent.pendingMessages(), nowMs());
        }
        if (world.isInstance() && !world.equals(context.worldKey())) {
            quotas.enterInstance(id(), nowMs());
        }
    }

    final long nowMs() {
        return context.nowMs();
    }

    final WorldInfo worldInfo() {
        return context.environment.world();
    }

    final KindRules kind() {
        return context.game.kinds().get(encodedState.kind());
    }

    final double speed() {
        return locomotion.speedOr(kind().maxSpeed());
    }

    final void requireNotSolid(String action) {
        if (kind().shape() != null) {
            throw new IllegalStateException("a " + kind().name() + " is solid, and so cannot " + action);
        }
    }

    /** A transaction has taken the new NPC as it is now, so a later change would be lost. */
    final void seal() {
        sealed = true;
    }

    private void requireOpen() {
        context.requireUnderWay();
        if (sealed) {
            throw new IllegalStateException("a transaction that spawns this NPC has started. Change it before that.");
        }
    }

    /** The inventory of a player or a lasting NPC. */
    public final Holdings holdings() {
        return Holdings.of(before.refs().inventory().toWire());
    }

    final void markChanged() {
        requireOpen();
        changed = true;
    }

    final void emitLocalEvent(Wire.Delivery.Builder delivery, Wire.Route route, List<Long> reached) {
        ClientMessage clientMessage = context.clientMessage(delivery.setSender(id()));
        LocalEvent event = new LocalEvent(sequenced(clientMessage), route.getPriority(), reached);
        countSentBytes(event.bytes());
        shownBytes += event.bytes();
        if (shownBytes > GameplayState.Sent.ECHO_BYTES) {
            throw new IllegalStateException(
                    "one rule may send at most " + GameplayState.Sent.ECHO_BYTES + " bytes of local messages");
        }
        sent = sent.plus(event);
    }

    final ClientMessage sequenced(ClientMessage clientMessage) {
        markChanged();
        return clientMessage.after(sent.lastNumber(), nowMs());
    }

    final void countSentBytes(int bytes) {
        sentBytes += bytes;
        if (sentBytes > MAX_SENT_BYTES) {
            throw new IllegalStateException("one rule may send at most " + MAX_SENT_BYTES + " bytes");
        }
    }

    /** The entity with the rule's changes. Without any it is the original object, so that nothing is replicated. */
    RuleEntity finish() {
        if (!changed && timers.equals(before.timers())) {
            return original;
        }
        GameplayState gameplay = new GameplayState(
                before.revision() + 1,
                before.name(),
                phase,
                encodedState,
                lists,
                connectionInfo,
                sent.withoutOldLocalEvents(nowMs()),
                visibility,
                timers,
                locomotion,
                before.triggers(),
                before.refs());
        return new RuleEntity(id(), world, track, gameplay, displaced);
    }

    /** Throws if a new state would change the entity's box. A door that closes is dated, since clients must hear of it. */
    private void keepBox(EncodedState newState) {
        KindRules newKind = context.game.kinds().get(newState.kind());
        SolidShape was = kind().shape();
        SolidShape is = newKind.shape();
        if (!Objects.equals(was == null ? null : was.size(), is == null ? null : is.size())) {
            throw new IllegalArgumentException("a " + kind().name() + " cannot become a " + newKind.name()
                    + ", since their boxes differ. Remove it, and spawn the other.");
        }
        if (was != null && is != null && was.isOpen(encodedState.message()) && !is.isOpen(newState.message())) {
            track = worldInfo().track(track.motion().withTime(startMs()));
        }
    }

    private Terrain terrainOf(WorldKey key) {
        return key.equals(context.worldKey())
                ? context.terrain()
                : context.environment.config.maps().gameMap(key.map()).terrain();
    }

    /** When a new motion starts. The last one may have been timed by a node whose clock is slightly ahead. */
    private long startMs() {
        return Math.max(nowMs(), track.motion().timeMs());
    }

    private void displace(Motion motion, Terrain terrain, long pushedUntilMs) {
        requireNotSolid("move");
        markChanged();
        displaced = true;
        locomotion = locomotion.halted(pushedUntilMs);
        Motion facing = motion.withOrientation(track.orientationAt(motion.timeMs()));
        track = new Track(facing.rounded(), worldInfo().rules(), terrain).stoppedBySolids();
    }

    private void setSpeed(double newSpeed) {
        if (newSpeed != locomotion.maxSpeed()) {
            markChanged();
            locomotion = locomotion.withMaxSpeed(newSpeed);
            changeSpeed();
        }
    }

    private double checkedSpeed(double metresPerSecond) {
        double limit = Locomotion.speedLimit(worldInfo());
        if (!(metresPerSecond >= 0 && metresPerSecond <= limit)) {
            throw new IllegalArgumentException(
                    "a speed is from 0 to " + limit + " m/s in this world, and not " + metresPerSecond);
        }
        return metresPerSecond;
    }
}
