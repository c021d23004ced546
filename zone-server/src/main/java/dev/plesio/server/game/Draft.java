package dev.plesio.server.game;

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
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Utterance;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** An entity during a rule. Its changes are thrown away if the rule fails. */
abstract class Draft implements Subject {
    /** With what may be waiting already, the avatar still fits a message between nodes. */
    private static final int MAX_SENT_BYTES = 64_000;

    private static final Duration MAX_PUSH = Duration.ofSeconds(2);

    final ZoneTurn turn;
    final Schedule schedule;
    final Persona before;
    private final Body original;
    private final long atMs;
    WorldKey world;
    Track track;
    Gait gait;
    Sheet sheet;
    Persona.Sent sent;
    private Visibility visibility;
    private boolean displaced;
    private boolean changed;
    private int sentBytes;
    private int shownBytes;

    /** Its position is that of {@code atMs}. */
    Draft(ZoneTurn turn, Body body, long action, long atMs) {
        this.turn = turn;
        this.original = body;
        this.atMs = atMs;
        this.before = body.persona();
        this.schedule = new Schedule(turn, before.agenda(), action);
        this.world = body.world();
        this.track = body.track();
        this.displaced = body.displaced();
        this.gait = before.gait();
        this.sheet = before.sheet().kind() == 0 ? turn.game.firstSheet() : before.sheet();
        this.sent = before.sent();
        this.visibility = before.visibility();
    }

    /** The entity as the rule has left it. */
    abstract Body finish();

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
        return turn.game.kindOf(kind).number == sheet.kind();
    }

    @Override
    public final <S extends Message> S state(Class<S> kind) {
        return turn.game.read(kind, sheet.kind(), sheet.whole());
    }

    @Override
    public final void setState(Message state) {
        double speed = maxSpeed();
        Sheet newSheet = turn.game.sheetOf(state, isPlayer());
        turn.requireUnderWay();
        changed |= !newSheet.isSameAs(before.sheet());
        sheet = newSheet;
        if (maxSpeed() != speed) {
            changeSpeed();
        }
    }

    @Override
    public final void after(Duration delay, Message message) {
        change();
        schedule.after(delay, message);
    }

    @Override
    public final void cancel(Class<? extends Message> type) {
        change();
        schedule.cancel(type);
    }

    @Override
    public final void show(Message message) {
        Wire.Delivery.Builder delivery =
                turn.letters.fromRules(message, Wire.Scope.SCOPE_LOCAL).setSender(id());
        utter(turn.letters.of(delivery), turn.game.routeOf(message), List.of());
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
            sent = new Persona.Sent(sent.lastNumber(), List.of(), sent.dispatches());
        }
        visibility = Objects.requireNonNull(newVisibility);
    }

    @Override
    public final double maxSpeed() {
        return speed() == Gait.ROOTED ? 0 : speed();
    }

    @Override
    public final void setMaxSpeed(double metresPerSecond) {
        setSpeed(Gait.speed(checkedSpeed(metresPerSecond)));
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
        MotionRules rules = turn.stage.world().rules();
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
        int lengthMs =
                (int) Math.min(duration.toMillis(), turn.stage.world().rules().horizonMs());
        Vec3 velocity = Vec3.of(displacement.x(), displacement.y()).times(1000.0 / lengthMs);
        double speed = Gait.speed(checkedSpeed(velocity.groundLength()));
        long startMs = startMs();
        displace(
                Motion.walking(startMs, track.positionAt(startMs), velocity)
                        .withWalkMs(lengthMs)
                        .withMaxSpeed(speed),
                terrain(),
                startMs + lengthMs);
    }

    final KindRules kind() {
        return turn.game.kind(sheet.kind());
    }

    final double speed() {
        return gait.maxSpeed() == 0 ? kind().maxSpeed : gait.maxSpeed();
    }

    final void change() {
        turn.requireUnderWay();
        changed = true;
    }

    final void utter(Letter letter, Wire.Route route, List<Long> reached) {
        Utterance utterance = new Utterance(numbered(letter), route.getPriority(), reached);
        spend(utterance.bytes());
        shownBytes += utterance.bytes();
        if (shownBytes > Persona.Sent.ECHO_BYTES) {
            throw new IllegalStateException(
                    "one rule may send at most " + Persona.Sent.ECHO_BYTES + " bytes of local messages");
        }
        sent = sent.plus(utterance);
    }

    final Letter numbered(Letter letter) {
        change();
        return letter.after(sent.lastNumber(), turn.nowMs());
    }

    final void spend(int bytes) {
        sentBytes += bytes;
        if (sentBytes > MAX_SENT_BYTES) {
            throw new IllegalStateException("one rule may send at most " + MAX_SENT_BYTES + " bytes");
        }
    }

    /** The same object as before if the rule has only looked, so that nobody need be told anything. */
    final Body body(Persona.Phase phase, Persona.Lists lists, Line line) {
        if (!changed && schedule.agenda.equals(before.agenda())) {
            return original;
        }
        Persona persona = new Persona(
                before.revision() + 1,
                before.name(),
                phase,
                sheet,
                lists,
                line,
                sent.withoutOldUtterances(turn.nowMs()),
                visibility,
                schedule.agenda,
                gait,
                before.senses(),
                before.belongings());
        return new Body(id(), world, track, persona, displaced);
    }

    private Terrain terrain() {
        return world.equals(original.world())
                ? turn.stage.world().terrain()
                : turn.stage.atlas.chart(world.map()).terrain();
    }

    /** Another node, whose clock is a little ahead, may have timed the last motion. */
    private long startMs() {
        return Math.max(turn.nowMs(), track.motion().timeMs());
    }

    private void displace(Motion motion, Terrain ground, long pushedUntilMs) {
        change();
        displaced = true;
        gait = gait.halted(pushedUntilMs);
        track = new Track(
                motion.withOrientation(track.orientationAt(motion.timeMs())).rounded(),
                turn.stage.world().rules(),
                ground);
    }

    private void setSpeed(double newSpeed) {
        if (newSpeed != gait.maxSpeed()) {
            change();
            gait = gait.at(newSpeed);
            changeSpeed();
        }
    }

    private double checkedSpeed(double metresPerSecond) {
        double limit = Gait.speedLimit(turn.stage.world());
        if (!(metresPerSecond >= 0 && metresPerSecond <= limit)) {
            throw new IllegalArgumentException(
                    "a speed is from 0 to " + limit + " m/s in this world, and not " + metresPerSecond);
        }
        return metresPerSecond;
    }
}
