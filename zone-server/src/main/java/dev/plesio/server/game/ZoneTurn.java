package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Surroundings;
import dev.plesio.game.Visibility;
import dev.plesio.game.World;
import dev.plesio.game.Zone;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a rule in a zone. */
final class ZoneTurn extends Turn implements Zone {
    private static final int MAX_SPAWNS = 10_000;
    private static final int MAX_PATCH_TILES = 32;

    /** A box that was drawn along the edges of tiles covers none beyond them. */
    private static final double EDGE_M = 0.005;

    final Stage stage;
    private final List<NpcDraft> spawned = new ArrayList<>(0);
    private final List<Patch> newDoors = new ArrayList<>(0);
    private final long arrivalMs;
    private @Nullable Draft subject;
    private @Nullable Saying saying;
    private boolean starting;

    ZoneTurn(Gameplay game, Stage stage, long arrivalMs, long nowMs) {
        super(game, stage.random, arrivalMs, nowMs);
        this.stage = stage;
        this.arrivalMs = arrivalMs;
    }

    /** Makes this the turn of a rule that runs at each start of the zone. */
    ZoneTurn atStart() {
        starting = true;
        return this;
    }

    /** Makes this the turn of an entity. */
    Draft of(Body body, long action) {
        subject = NpcIds.isNpc(body.id()) ? new NpcDraft(this, body) : new PlayerDraft(this, body, action, nowMs());
        return subject;
    }

    /** Makes this the turn of a player who has acted. */
    PlayerDraft of(Body body, long command, Saying said) {
        PlayerDraft player = new PlayerDraft(this, body, command, said.actedMs());
        subject = player;
        saying = said;
        return player;
    }

    Effects finish() {
        for (NpcDraft npc : spawned) {
            Body body = npc.finish();
            if (!body.persona().isRemoved()) {
                effects.spawns.add(body);
            }
        }
        end();
        return effects;
    }

    @Override
    public World world() {
        return Realm.of(stage.key.world(), stage);
    }

    @Override
    public World world(String map) {
        return Realm.of(new WorldKey(map, ""), stage);
    }

    @Override
    public List<Place> places(String nameOrClass) {
        return world().places(nameOrClass).stream()
                .filter(place -> ownerOf(place.centre()).equals(stage.key))
                .toList();
    }

    @Override
    public Npc spawn(Message state, Vec3 position) {
        requireUnderWay();
        if (!stage.world().terrain().contains(position)) {
            throw new IllegalArgumentException("cannot spawn at " + position + ", which is outside the world");
        }
        if (spawned.size() == MAX_SPAWNS) {
            throw new IllegalStateException("one rule may spawn at most " + MAX_SPAWNS + " NPCs");
        }
        Track standing = stage.world().track(Motion.standing(nowMs(), position).rounded());
        Persona persona = Persona.fresh(
                "",
                Persona.Phase.PLAYING,
                game.sheetOf(state, false),
                Agenda.EMPTY,
                Visibility.EVERYONE,
                Belongings.of(game.edition().version()));
        NpcDraft npc =
                new NpcDraft(this, new Body(stage.ids.next(nowMs()), stage.key.world(), standing, persona, false));
        spawned.add(npc);
        return npc;
    }

    @Override
    public Optional<Entity> find(long id) {
        return lookout(null).find(id);
    }

    @Override
    public List<Entity> near(Vec3 centre, double radiusM) {
        return lookout(null).near(centre, radiusM);
    }

    @Override
    public List<Entity> near(Class<? extends Message> kind, Vec3 centre, double radiusM) {
        return lookout(null).near(kind, centre, radiusM);
    }

    @Override
    public List<Entity> along(Vec3 from, Vec3 to, double radiusM) {
        return lookout(null).along(from, to, radiusM);
    }

    /** A motion took as long to come down to the player as its action took to come up, after waiting for its frame. */
    @Override
    public Surroundings asSeenBy(Player player) {
        long seenMs = saying == null ? nowMs() : saying.seenMs();
        long lagMs = saying == null ? 0 : arrivalMs - seenMs + stage.latencyTargetMs / 2;
        return lookout(new Lookout.Screen(player.id(), seenMs, lagMs, saying == null ? List.of() : saying.aims()));
    }

    @Override
    public boolean isOpen(Vec3 position) {
        return stage.world().terrain().isOpen(position);
    }

    @Override
    public boolean hasLineOfSight(Vec3 from, Vec3 to) {
        return stage.world().terrain().from(from).isClear(from, to);
    }

    @Override
    public void block(Place place) {
        patch(place, true);
    }

    @Override
    public void open(Place place) {
        patch(place, false);
    }

    @Override
    public void setPinned(boolean pinned) {
        requireUnderWay();
        effects.pinned = pinned;
    }

    @Override
    Mailbox mailboxOf(long entity) {
        return NpcIds.isNpc(entity) ? new Mailbox.OfZone(stage.ids.keeperOf(entity)) : new Mailbox.OfPlayer(entity);
    }

    @Override
    Parcel.@Nullable Asker await(Packed question) {
        return subject == null || !subject.kind().handlers.awaits(question.type())
                ? null
                : new Parcel.Asker(mailboxOf(subject.id()), subject.id(), subject.schedule.await(question));
    }

    @Override
    Mailbox teller() {
        return subject == null ? new Mailbox.OfZone(stage.key) : mailboxOf(subject.id());
    }

    /** A zone that has lost its memory carries a command out again, and that must be the same occasion. */
    @Override
    String occasion() {
        return subject != null && saying != null
                ? saying.occasion(subject.id(), subject.schedule.action)
                : super.occasion();
    }

    @Override
    long causeId() {
        return subject != null && saying != null ? Cause.hash(occasion()) : super.causeId();
    }

    @Override
    Message savedState() {
        if (!(subject instanceof PlayerDraft player)) {
            throw new IllegalStateException("only a rule for a player or a group can save state with a transaction");
        }
        return player.state(player.kind().prototype.getClass());
    }

    @Override
    long amended() {
        return subject == null ? 0 : subject.before.belongings().amended();
    }

    /** What a player's rule sends goes by way of its Player, and so stays in order when it crosses a border. */
    @Override
    void tellPlayer(long player, Letter letter) {
        if (subject instanceof PlayerDraft sender) {
            sender.dispatch(letter, List.of(player), null);
        } else {
            super.tellPlayer(player, letter);
        }
    }

    @Override
    void tellChannel(String channel, Letter letter) {
        if (subject instanceof PlayerDraft sender) {
            sender.dispatch(letter, List.of(), channel);
        } else {
            super.tellChannel(channel, letter);
        }
    }

    /** The ground of a world as it will be once this rule has returned. */
    Terrain withNewDoors(WorldKey world, Terrain ground) {
        return newDoors.isEmpty() || !world.equals(stage.key.world())
                ? ground
                : ground.with(Stream.concat(ground.patches().stream(), newDoors.stream())
                        .toList());
    }

    private Lookout lookout(Lookout.@Nullable Screen screen) {
        requireUnderWay();
        return subject == null
                ? new Lookout(game, stage, 0, null, screen, nowMs())
                : new Lookout(game, stage, subject.id(), subject.position(), screen, nowMs());
    }

    private void patch(Place place, boolean blocked) {
        Terrain terrain = stage.world().terrain();
        Vec3 half = Vec3.of(Math.max(0, place.widthM() / 2 - EDGE_M), Math.max(0, place.heightM() / 2 - EDGE_M));
        Tile low = terrain.tileOf(place.centre().minus(half));
        Tile high = terrain.tileOf(place.centre().plus(half));
        long width = high.x() + 1L - low.x();
        long height = high.y() + 1L - low.y();
        if (!terrain.contains(place.centre()) || !half.isFinite() || Math.max(width, height) > MAX_PATCH_TILES) {
            throw new IllegalArgumentException("only a place in the world that is at most " + MAX_PATCH_TILES
                    + " tiles across can be blocked or opened, and not " + place);
        }
        Patch patch = new Patch(low.x(), low.y(), (int) width, (int) height, blocked);
        ship(
                new Mailbox.OfZone(ownerOf(terrain.centreOf(low).towards(terrain.centreOf(high), 0.5))),
                new Parcel.Repatch(
                        patch,
                        !game.lasting().isDoor(place)
                                ? Parcel.Permanence.PASSING
                                : starting ? Parcel.Permanence.DEFAULT : Parcel.Permanence.LASTING));
        newDoors.add(patch);
    }

    private ZoneKey ownerOf(Vec3 position) {
        return stage.world().grid().zoneAt(position).in(stage.key.world());
    }
}
