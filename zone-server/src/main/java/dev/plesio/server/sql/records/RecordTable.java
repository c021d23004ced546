package dev.plesio.server.sql.records;

import dev.plesio.game.Transaction.RowChange;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Result.Shortfall;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.persistence.store.StoreTransaction.OfRow;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The records that one batch touches. They are read together and changed in memory, and written at its end. */
public final class RecordTable {
    private static final String ROWS = "SELECT id, owner, score, revision FROM {keys} LEFT JOIN records ON id = wanted";
    private static final String CHARACTERS =
            "SELECT id FROM {keys} LEFT JOIN characters ON id = CAST(wanted AS bigint)";
    private static final String PUT = """
            INSERT INTO records (id, tab, owner, score, revision, version, oldest_compatible, data)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET owner = excluded.owner, score = excluded.score, revision = excluded.revision,
              version = excluded.version, oldest_compatible = excluded.oldest_compatible, data = excluded.data""";

    /** A row that exists. {@code write} has its data, and is null unless this batch has written it. */
    private record Entry(
            long owner, long score, long revision, @Nullable OfRow write) {}

    private final SqlSession session;
    private final Function<Owner, Inventory> inventories;
    private final Map<Owner, Entry> stored = new HashMap<>();
    private final Map<Owner, Optional<Entry>> changed = new LinkedHashMap<>();
    private final Set<Long> characters = new HashSet<>();

    /**
     * Reads the rows and characters that {@link #addOwners} has found, which the caller must have locked.
     *
     * @param inventories gives the current inventory of any of those rows
     */
    public RecordTable(SqlSession session, Collection<Owner> named, Function<Owner, Inventory> inventories)
            throws SQLException {
        this.session = session;
        this.inventories = inventories;
        List<String> rows = named.stream().filter(Owner::isRow).map(Owner::key).toList();
        List<String> owners =
                named.stream().filter(Owner::isCharacter).map(Owner::name).toList();
        session.visitKeys(
                ROWS,
                rows,
                (id, row) ->
                        stored.put(new Owner(id), new Entry(row.getLong(2), row.getLong(3), row.getLong(4), null)));
        session.visitKeys(CHARACTERS, owners, (id, row) -> characters.add(row.getLong(1)));
    }

    /** Adds the rows that a transaction changes or moves valuables of, and the characters that it names as their owners. */
    public static void addOwners(StoreTransaction transaction, Set<Owner> owners) {
        for (StoreTransaction.Step step : transaction.steps()) {
            if (step instanceof OfRow write) {
                owners.add(write.row());
                if (write.owner() != 0) {
                    owners.add(Owner.character(write.owner()));
                }
            } else {
                addIfRow(step.from(), owners);
                addIfRow(step.to(), owners);
            }
        }
    }

    /**
     * Takes a transaction's steps on rows, all or none, once its other steps have succeeded. Returns their result, or a
     * {@link Result.Refused}.
     */
    public Result apply(StoreTransaction transaction, Result.Committed otherSteps) {
        Map<Owner, Optional<Entry>> trial = new LinkedHashMap<>();
        List<StoreTransaction.Step> steps = transaction.steps();
        for (int index = 0; index < steps.size(); index++) {
            Shortfall shortfall =
                    steps.get(index) instanceof OfRow step ? take(step, transaction.attempt(), trial) : null;
            if (shortfall != null) {
                return new Result.Refused(index, shortfall);
            }
        }
        // Valuables must never be left in a row that does not exist, where nobody would find them.
        for (int index = 0; index < steps.size(); index++) {
            StoreTransaction.Step step = steps.get(index);
            if (isUnknownRow(step.from(), trial) || isUnknownRow(step.to(), trial)) {
                return new Result.Refused(index, Shortfall.NO_RECORD);
            } else if (step instanceof OfRow write
                    && find(write.row(), trial) == null
                    && holdsAny(write.row(), otherSteps)) {
                return new Result.Refused(index, Shortfall.RECORD_NOT_EMPTY);
            }
        }
        changed.putAll(trial);
        return otherSteps;
    }

    /** Writes the changes, at the end of the batch. */
    public void write() throws SQLException {
        ScoreCounts counts = new ScoreCounts();
        for (Map.Entry<Owner, Optional<Entry>> change : changed.entrySet()) {
            Owner row = change.getKey();
            Entry before = stored.get(row);
            if (before != null) {
                counts.add(row.table(), before.score, -1);
            }
            if (change.getValue().isPresent()) {
                put(row, change.getValue().get());
                counts.add(row.table(), change.getValue().get().score, 1);
            } else {
                session.defer("DELETE FROM records WHERE id = ?", row.key());
            }
        }
        counts.write(session);
    }

    private @Nullable Shortfall take(OfRow step, long revision, Map<Owner, Optional<Entry>> trial) {
        Entry old = find(step.row(), trial);
        Shortfall shortfall = check(step, old);
        if (shortfall != null) {
            return shortfall;
        }
        if (step.change() == RowChange.DELETE) {
            trial.put(step.row(), Optional.empty());
        } else if (isWritten(step, old)) {
            long owner = old == null ? step.owner() : old.owner;
            try {
                trial.put(step.row(), Optional.of(new Entry(owner, scoreAfter(step, old), revision, step)));
            } catch (ArithmeticException overflow) {
                return Shortfall.SCORE_OVERFLOW;
            }
        }
        return null;
    }

    private @Nullable Shortfall check(OfRow step, @Nullable Entry old) {
        RowChange change = step.change();
        if (old == null && (change == RowChange.DELETE || change == RowChange.EXPECT)) {
            return Shortfall.NO_RECORD;
        } else if (old == null) {
            return step.owner() == 0 || characters.contains(step.owner()) ? null : Shortfall.NO_CHARACTER;
        } else if (change == RowChange.INSERT) {
            return Shortfall.RECORD_EXISTS;
        } else if (change == RowChange.EXPECT && old.revision != step.number()) {
            return Shortfall.RECORD_CHANGED;
        }
        return step.owner() == 0 || step.owner() == old.owner ? null : Shortfall.NOT_OWNER;
    }

    private static boolean isWritten(OfRow step, @Nullable Entry old) {
        return switch (step.change()) {
            case EXPECT, DELETE -> false;
            case PUT_IF_HIGHER -> old == null || step.number() > old.score;
            case PUT_IF_LOWER -> old == null || step.number() < old.score;
            case INSERT, PUT, ADD_SCORE -> true;
        };
    }

    private static long scoreAfter(OfRow step, @Nullable Entry old) {
        return step.change() == RowChange.ADD_SCORE && old != null
                ? Math.addExact(old.score, step.number())
                : step.number();
    }

    private @Nullable Entry find(Owner row, Map<Owner, Optional<Entry>> trial) {
        Optional<Entry> latest = trial.getOrDefault(row, changed.get(row));
        return latest == null ? stored.get(row) : latest.orElse(null);
    }

    /** Whether it is a row that neither exists nor is changed by the transaction. */
    private boolean isUnknownRow(@Nullable Owner holder, Map<Owner, Optional<Entry>> trial) {
        return holder != null && holder.isRow() && !trial.containsKey(holder) && find(holder, trial) == null;
    }

    private boolean holdsAny(Owner row, Result.Committed otherSteps) {
        Inventory after = otherSteps.inventories().stream()
                .filter(held -> held.owner().equals(row))
                .map(Result.Held::inventory)
                .findFirst()
                .orElseGet(() -> inventories.apply(row));
        return !after.stacks().isEmpty() || !after.items().isEmpty();
    }

    private void put(Owner row, Entry entry) throws SQLException {
        OfRow write = Objects.requireNonNull(entry.write);
        session.defer(
                PUT,
                row.key(),
                row.table(),
                entry.owner,
                entry.score,
                entry.revision,
                write.version(),
                write.oldestCompatible(),
                write.data());
    }

    private static void addIfRow(@Nullable Owner holder, Set<Owner> owners) {
        if (holder != null && holder.isRow()) {
            owners.add(holder);
        }
    }
}
