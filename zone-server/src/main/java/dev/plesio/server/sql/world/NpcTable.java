package dev.plesio.server.sql.world;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.persistence.PaidTimers;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of NPCs that one batch touches. They are read together and changed in memory.
 *
 * <p>Only an NPC's tracker writes its state. A transaction may create the row, add timers to it, or remove it. A removed
 * NPC leaves a tombstone, which refuses a second removal, and any save that was still under way.
 */
public final class NpcTable {
    /** How long a row without data is kept: far longer than an NPC can stay in the world after its removal. */
    static final long TOMBSTONE_MS = 86_400_000;

    /** The index has strips of this width, so that finding a zone's NPCs reads few others. It is part of the format. */
    private static final double STRIP_M = 256;

    /** One in this many of the rows that will expire also deletes those that have. */
    private static final int SWEEP_ONE_IN = 64;

    private static final String READ = "SELECT owner, data, removed FROM {keys} LEFT JOIN npcs ON owner = wanted";
    private static final String WRITE = """
            INSERT INTO npcs (owner, world, strip, x, y, data, removed, expiry_ms) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (owner) DO UPDATE SET strip = excluded.strip, x = excluded.x, y = excluded.y,
              data = excluded.data, removed = excluded.removed, expiry_ms = excluded.expiry_ms""";
    private static final String FIND = """
            SELECT owner, x, y FROM npcs
            WHERE expiry_ms IS NULL AND world = ? AND strip = ? AND y >= ? AND y < ? AND x >= ? AND x < ?""";

    /** @param saved null for a tombstone, and for an NPC that a transaction has spawned but that does not last */
    private record Row(Saves.Zone.@Nullable Npc saved, boolean removed) {}

    private final SqlSession session;
    private final Map<Owner, Row> rows = new HashMap<>();

    /** The rows that have changed, each with the time. */
    private final Map<Owner, Long> unwritten = new LinkedHashMap<>();

    NpcTable(SqlSession session) {
        this.session = session;
    }

    static List<Owner> namedBy(StoreTransaction transaction) {
        List<Owner> npcs = new ArrayList<>(0);
        for (StoreTransaction.Step step : transaction.steps()) {
            Stream.of(step.from(), step.to(), step instanceof StoreTransaction.OfNpc of ? of.npc() : null)
                    .filter(owner -> owner != null && owner.isNpc())
                    .forEach(npcs::add);
        }
        return npcs;
    }

    void load(Collection<Owner> npcs) throws SQLException {
        session.visitKeys(READ, npcs.stream().map(Owner::key).toList(), (owner, row) -> {
            byte[] data = row.getBytes(2);
            rows.put(new Owner(owner), new Row(data == null ? null : parse(owner, data), row.getInt(3) != 0));
        });
    }

    public Result read(Request.ReadNpcs read, Function<Owner, Inventory> inventories) {
        List<Result.StoredNpc> found = new ArrayList<>();
        for (long id : read.ids()) {
            Owner npc = Owner.npc(read.world(), id);
            Row row = rows.get(npc);
            boolean removed = row != null && row.removed;
            found.add(new Result.StoredNpc(id, row != null && !removed, removed, savedOf(row), inventories.apply(npc)));
        }
        return new Result.Npcs(found);
    }

    /** Why a transaction cannot take its steps with NPCs, or null if it can. */
    public Result.@Nullable Refused check(StoreTransaction transaction) {
        return namedBy(transaction).isEmpty() ? null : trial(transaction, new HashMap<>());
    }

    /** Takes the steps of a transaction that has passed {@link #check}, and has committed. */
    public void apply(StoreTransaction transaction) {
        if (!namedBy(transaction).isEmpty()) {
            Map<Owner, Row> changed = new LinkedHashMap<>();
            trial(transaction, changed);
            changed.forEach((npc, row) -> put(npc, row, transaction.timeMs()));
        }
    }

    /** Takes a tracker's save. The timers that transactions have added since it last read the row are kept. */
    void save(Owner npc, Saves.Zone.Npc saved, long timeMs) {
        Row row = rows.get(npc);
        if (row != null && row.removed) {
            return;
        }
        if (saved.getFate() != Saves.Zone.Fate.FATE_UNSPECIFIED) {
            put(npc, new Row(null, saved.getFate() == Saves.Zone.Fate.FATE_REMOVED), timeMs);
            return;
        }
        Saves.Zone.Npc.Builder next = saved.toBuilder();
        if (row != null && row.saved != null) {
            row.saved.getAmendmentsList().stream()
                    .filter(statePatch -> statePatch.getNumber() > saved.getAmended())
                    .forEach(next::addAmendments);
        }
        put(npc, new Row(next.build(), false), timeMs);
    }

    /** In the order of their ids. */
    Map<Long, Vec3> positionsIn(WorldKey world, Area area) throws SQLException {
        Map<Long, Vec3> found = new TreeMap<>();
        for (long strip = stripOf(area.minX()); strip <= stripOf(Math.nextDown(area.maxX())); strip++) {
            session.visit(
                    FIND,
                    row -> found.put(new Owner(row.getString(1)).id(), Vec3.of(row.getDouble(2), row.getDouble(3))),
                    world.toString(),
                    strip,
                    area.minY(),
                    area.maxY(),
                    area.minX(),
                    area.maxX());
        }
        return found;
    }

    /** Writes the changes so far. */
    public void write() throws SQLException {
        long sweepMs = 0;
        for (Map.Entry<Owner, Long> change : unwritten.entrySet()) {
            Owner npc = change.getKey();
            Row row = Objects.requireNonNull(rows.get(npc));
            Saves.Pose pose = row.saved == null ? Saves.Pose.getDefaultInstance() : row.saved.getPose();
            session.defer(
                    WRITE,
                    npc.key(),
                    npc.world().toString(),
                    stripOf(pose.getX()),
                    pose.getX(),
                    pose.getY(),
                    row.saved == null ? null : row.saved.toByteArray(),
                    row.removed ? 1 : 0,
                    row.saved == null ? Long.valueOf(change.getValue() + TOMBSTONE_MS) : null);
            if (row.saved == null && Cause.hash(npc.id(), 0) % SWEEP_ONE_IN == 0) {
                sweepMs = change.getValue();
            }
        }
        if (!unwritten.isEmpty()) {
            unwritten.clear();
            session.flush();
        }
        if (sweepMs != 0 && session.tryLockSweep()) {
            session.update("DELETE FROM npcs WHERE expiry_ms < ?", sweepMs);
        }
    }

    /** Takes the steps on copies of the rows. New NPCs come first, so that any step may give them something. */
    private Result.@Nullable Refused trial(StoreTransaction transaction, Map<Owner, Row> changed) {
        List<StoreTransaction.Step> steps = transaction.steps();
        for (StoreTransaction.Step step : steps) {
            if (step instanceof StoreTransaction.NewNpc made && !rows.containsKey(made.npc())) {
                changed.put(
                        made.npc(),
                        new Row(made.saved() == null ? null : parse(made.npc().key(), made.saved()), false));
            }
        }
        for (int index = 0; index < steps.size(); index++) {
            Result.Shortfall shortfall = take(steps.get(index), changed);
            if (shortfall != null) {
                return new Result.Refused(index, shortfall);
            }
        }
        return null;
    }

    private Result.@Nullable Shortfall take(StoreTransaction.Step step, Map<Owner, Row> changed) {
        Function<@Nullable Owner, @Nullable Row> current = npc -> changed.getOrDefault(npc, rows.get(npc));
        Row giver = current.apply(step instanceof StoreTransaction.OfNpc of ? of.npc() : step.from());
        Owner taker = step instanceof StoreTransaction.NpcTimer timer ? timer.npc() : step.to();
        Saves.Zone.Npc saved = savedOf(current.apply(taker));
        if ((giver != null && giver.removed) || (taker != null && taker.isNpc() && saved == null)) {
            return Result.Shortfall.GONE;
        }
        if (step instanceof StoreTransaction.NpcRemoval removal) {
            changed.put(removal.npc(), new Row(null, true));
        } else if (step instanceof StoreTransaction.NpcTimer timer && saved != null) {
            Saves.Amendment.Builder statePatch = StatePatches.unpack(timer.statePatch()).toBuilder();
            int count = saved.getAmendmentsCount();
            statePatch.setNumber(1
                    + (count == 0
                            ? saved.getAmended()
                            : saved.getAmendments(count - 1).getNumber()));
            Saves.Zone.Npc next = saved.toBuilder().addAmendments(statePatch).build();
            if (!PaidTimers.fit(PaidTimers.of(next.getState().getTimersList()), next.getAmendmentsList())) {
                return Result.Shortfall.NO_ROOM;
            }
            changed.put(timer.npc(), new Row(next, false));
        }
        return null;
    }

    private void put(Owner npc, Row row, long timeMs) {
        rows.put(npc, row);
        unwritten.put(npc, timeMs);
    }

    private static Saves.Zone.@Nullable Npc savedOf(@Nullable Row row) {
        return row == null ? null : row.saved;
    }

    private static long stripOf(double x) {
        return (long) Math.floor(x / STRIP_M);
    }

    /** A damaged row must not fail its whole zone. It reads as an NPC of no kind, which is logged and left as it is. */
    private static Saves.Zone.Npc parse(String owner, byte[] data) {
        try {
            return Saves.Zone.Npc.parseFrom(data);
        } catch (InvalidProtocolBufferException damaged) {
            return Saves.Zone.Npc.newBuilder()
                    .setState(Saves.State.newBuilder().setKind("damaged row of " + owner))
                    .build();
        }
    }
}
