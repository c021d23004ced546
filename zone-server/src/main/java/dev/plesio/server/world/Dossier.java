package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.game.Amendments;
import dev.plesio.server.game.Effigies;
import dev.plesio.server.game.Guard;
import dev.plesio.server.game.Persona;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Result;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One character as the store is to have it: its save, which follows its avatar, and its valuables.
 *
 * <p>A transaction that saves fields commits them as an amendment beside the state, and the avatar takes them
 * afterwards. An avatar that is loaded, or restored from an older copy, takes those that it has missed.
 */
final class Dossier implements Archive.Source {
    /** A character's time online is saved this coarsely, so one that stands still is seldom written. */
    static final long ONLINE_STEP_MS = 300_000;

    private static final int MAX_SEEK_HOPS = 16;

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Bag(
            Archive.Bag archive,
            byte @Nullable [] saved,
            @Nullable Avatar avatar,
            long untilMs,
            long ends,
            List<Owner> groups) {}

    final Archive archive;

    private final long id;
    private final WorldRules rules;
    private final Post post;
    private final Effigies effigies;
    private final Guard guard;
    private final Keeper keeper;
    private final Mailroom mailroom;

    /** Null until it has been read, and if it cannot be. */
    private Saves.@Nullable Character saved;

    private @Nullable Avatar avatar;
    private long untilMs;
    private long ends;
    private Saves.@Nullable Amendment proposed;
    private List<Owner> groups = List.of();

    Dossier(
            long id,
            WorldRules rules,
            Post post,
            Courier courier,
            Keeper keeper,
            Mailroom mailroom,
            Counters counters) {
        this.id = id;
        this.rules = rules;
        this.post = post;
        this.guard = new Guard(rules.game().log().about(id, ""), counters::count, rules.tickMs());
        this.effigies = new Effigies(rules.game(), guard);
        this.keeper = keeper;
        this.mailroom = mailroom;
        this.archive = new Archive(
                Owner.character(id),
                this,
                rules,
                new Teller(new Mailbox.OfPlayer(id), post, counters),
                courier,
                counters);
    }

    /** Makes a login the character's, unless it is zero, and tells of those that its account has. */
    void open(long login, ObjLongConsumer<List<Result.Login>> then, long nowMs) {
        archive.open(
                login,
                (opened, thenMs) -> {
                    if (saved == null) {
                        byte[] data = Objects.requireNonNullElse(opened.data(), new byte[0]);
                        saved = guard.runUntimed("the loading of a character", () -> Saves.Character.parseFrom(data));
                    }
                    groups = opened.groups();
                    stocked(opened.purse(), thenMs);
                    then.accept(opened.logins(), thenMs);
                },
                nowMs);
    }

    void transact(Parcel.Transact transact, long nowMs) {
        if (transact.saving() != null && archive.isClosed()) {
            open(0, (logins, thenMs) -> {}, nowMs);
        }
        archive.transact(transact, nowMs);
    }

    /** From now on this avatar is saved, where it was at a time or is until then; or with null, none is. */
    void follow(@Nullable Avatar followed, long partedMs, long nowMs) {
        boolean arrived = followed != null
                && (avatar == null
                        || !followed.zone().world().equals(avatar.zone().world()));
        avatar = followed;
        untilMs = partedMs;
        if (arrived) {
            // Notes the entrance, before the avatar has moved on from it.
            current(nowMs);
        }
    }

    /** Saves now, and ends a login unless it is zero. */
    void close(long login, long nowMs) {
        ends = login;
        archive.saveNow(nowMs);
    }

    long onlineMs() {
        return saved == null ? 0 : saved.getOnlineMs();
    }

    /** Has a zone report the avatar, if that is still in the world. Any near its saved place may have owned it then. */
    void seek() {
        if (saved == null || !saved.hasPose()) {
            return;
        }
        ZoneGrid grid = rules.info().grid();
        Vec3 place = Vec3.of(saved.getPose().getX(), saved.getPose().getY());
        Vec3 margin = Vec3.of(ZoneGrid.HANDOFF_MARGIN_M, ZoneGrid.HANDOFF_MARGIN_M);
        WorldKey world = new WorldKey(saved.getMap(), saved.getInstance());
        if (rules.atlas().charts().stream().anyMatch(chart -> chart.name().equals(world.map()))) {
            new LocalList(
                            grid.zoneAt(place.minus(margin)).in(world),
                            grid.zoneAt(place.plus(margin)).in(world))
                    .forEach(zone -> post.toZone(zone, new ToZone.Seek(id, MAX_SEEK_HOPS)));
        }
    }

    /** The saved groups that it was a member of when it was last opened. */
    List<Owner> groups() {
        return groups;
    }

    /** Its avatar for a login, or null with the cause logged if this version of the game cannot load it. */
    @Nullable
    Avatar spawn(ToPlayer.Attach login, long nowMs) {
        Saves.Character now = current(nowMs);
        Persona persona = now == null ? null : effigies.player(login.pass().name(), now);
        return now == null || persona == null ? null : Arrivals.of(login, now, persona, keeper.avatar(), rules, nowMs);
    }

    /** For an avatar whose zone has found that it cannot join where it is. */
    Avatar elsewhere(Avatar misplaced, long nowMs) {
        return Arrivals.elsewhere(
                misplaced, Objects.requireNonNullElse(saved, Saves.Character.getDefaultInstance()), rules, nowMs);
    }

    /** For an avatar that has not come from the save just now. It ignores what it has already. */
    void catchUp(long nowMs) {
        keeper.forward(new Parcel.Stock(id, keeper.purse()), nowMs);
        if (saved != null) {
            saved.getAmendmentsList().forEach(amendment -> forward(amendment, nowMs));
        }
    }

    void tellHoldings(long nowMs) {
        mailroom.tellClient(
                Letter.of(
                        Letter.Kind.OTHER,
                        nowMs,
                        Wire.Notice.newBuilder().setHoldings(keeper.purse().toWire())),
                nowMs);
    }

    @Override
    public void stocked(Purse purse, long nowMs) {
        if (keeper.stock(purse, nowMs)) {
            tellHoldings(nowMs);
        }
    }

    @Override
    public Archive.@Nullable Contents contents(Parcel.@Nullable Transact amending, long nowMs) {
        Saves.Character now = current(nowMs);
        if (now == null) {
            return null;
        }
        long ending = 0;
        if (amending == null) {
            ending = ends;
            ends = 0;
        } else {
            proposed = amendmentOf(amending, now, nowMs);
            now = proposed == null
                    ? now
                    : now.toBuilder().addAmendments(proposed).build();
        }
        return new Archive.Contents(
                now.toByteArray(), ending, List.of(), keeper.purse().version());
    }

    /** An avatar that was restored from its connection plays on while the store is away. Where it came in is not known. */
    @Override
    public Archive.@Nullable Contents unopenedContents(long nowMs) {
        if (avatar == null) {
            return null;
        }
        WorldKey world = avatar.zone().world();
        saved = Saves.Character.newBuilder()
                .setMap(world.map())
                .setInstance(world.instance())
                .build();
        return contents(null, nowMs);
    }

    @Override
    public @Nullable String refusalOf(Parcel.Transact transact) {
        if (saved == null || avatar == null || amendmentOf(transact, saved, 0) == null) {
            return null;
        }
        return Amendments.refusalOf(
                Amendments.unpack(Objects.requireNonNull(transact.saving())),
                saved.getAmendmentsList(),
                rules.game().stateOf(avatar.persona().sheet()),
                avatar.persona().belongings().amended());
    }

    @Override
    public void amended(Parcel.Transact transact, long nowMs) {
        if (saved != null && proposed != null) {
            saved = saved.toBuilder().addAmendments(proposed).build();
            forward(proposed, nowMs);
        }
    }

    /** Null if this very transaction has committed before. */
    private static Saves.@Nullable Amendment amendmentOf(
            Parcel.Transact transact, Saves.Character character, long nowMs) {
        if (character.getEarlierAttemptsList().contains(transact.deal().attempt())) {
            return null;
        }
        long number = Math.max(character.getAmended(), Letter.numberBefore(nowMs));
        for (Saves.Amendment earlier : character.getAmendmentsList()) {
            if (earlier.getAttempt() == transact.deal().attempt()) {
                return null;
            }
            number = Math.max(number, earlier.getNumber());
        }
        return Amendments.unpack(Objects.requireNonNull(transact.saving())).toBuilder()
                .setNumber(number + 1)
                .build();
    }

    private void forward(Saves.Amendment amendment, long nowMs) {
        keeper.forward(new Parcel.Amend(id, amendment.getNumber(), Amendments.pack(amendment)), nowMs);
    }

    /** Brings the save up to the avatar. */
    private Saves.@Nullable Character current(long nowMs) {
        if (saved == null || avatar == null) {
            return saved;
        }
        WorldKey world = avatar.zone().world();
        long onlineMs = Math.min(nowMs, untilMs);
        // Nobody steers an avatar after its parting, but rules may still move it.
        long poseMs = avatar.motion().walkMs() > 0 ? nowMs : onlineMs;
        long amended = avatar.persona().belongings().amended();
        Saves.Pose pose = Effigies.poseOf(avatar.track(rules.info(world)), poseMs);
        Saves.Character.Builder next = saved.toBuilder();
        boolean arrived =
                !world.map().equals(saved.getMap()) || !world.instance().equals(saved.getInstance());
        if (!world.isInstance()) {
            next.clearEntrance().clearPlacedMs();
        } else if (arrived) {
            next.setEntrance(pose).setPlacedMs(onlineMs);
        } else if (!pose.equals(saved.getPose())) {
            next.setPlacedMs(onlineMs);
        }
        next.setMap(world.map())
                .setInstance(world.instance())
                .setPose(pose)
                .setState(effigies.stateOf(avatar.persona()))
                .setAmended(amended)
                .setOnlineMs(onlineMs - Math.floorMod(onlineMs, ONLINE_STEP_MS));
        // Some that the avatar has taken are kept too, for an older copy of it and for a command that is run again.
        while (next.getAmendmentsCount() > Amendments.KEPT
                && next.getAmendments(0).getNumber() <= amended) {
            List<Long> attempts = Amendments.remember(
                    next.getEarlierAttemptsList(), next.getAmendments(0).getAttempt());
            next.removeAmendments(0).clearEarlierAttempts().addAllEarlierAttempts(attempts);
        }
        saved = next.build();
        return saved;
    }

    Bag pack() {
        return new Bag(archive.pack(), saved == null ? null : saved.toByteArray(), avatar, untilMs, ends, groups);
    }

    void unpack(Bag bag) {
        archive.unpack(bag.archive);
        saved = bag.saved == null ? null : Luggage.parse(Saves.Character.parser(), bag.saved);
        avatar = bag.avatar;
        untilMs = bag.untilMs;
        ends = bag.ends;
        groups = bag.groups;
    }
}
