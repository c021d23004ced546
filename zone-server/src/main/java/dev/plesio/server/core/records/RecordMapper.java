package dev.plesio.server.core.records;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.game.Page;
import dev.plesio.game.Query;
import dev.plesio.game.Row;
import dev.plesio.game.Table;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.RecordQuery;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.persistence.store.TableKey;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.records.v1.Records;
import java.util.Optional;

/** Turns a game's writes and queries of records into the store's form, and the store's pages into the game's. */
public final class RecordMapper {
    private RecordMapper() {}

    public static RecordQuery of(Query<?> query, GameDefinition game) {
        return new RecordQuery(
                keyOf(query.table(), game),
                query.highestFirst(),
                query.rows(),
                query.start(),
                query.wanted() == null ? null : query.wanted().name(),
                query.centred());
    }

    public static Owner ownerOf(Row.Key<?> row, GameDefinition game) {
        return keyOf(row.table(), game).row(row.name());
    }

    public static StoreTransaction.Step stepOf(Transaction.OfRow step, GameDefinition game) {
        Message data = step.data();
        if (data != null && !step.row().table().type().isInstance(data)) {
            throw new IllegalArgumentException("a table of "
                    + Prototypes.nameOf(step.row().table().type()) + " cannot hold a "
                    + data.getDescriptorForType().getFullName());
        }
        return new StoreTransaction.OfRow(
                ownerOf(step.row(), game),
                step.row().owner(),
                step.change(),
                step.number(),
                data == null ? new byte[0] : checked(data).toByteArray(),
                game.manifest().version(),
                game.manifest().oldestCompatible());
    }

    /** Brings each row up to this version of the game. Runs the game's migrations, and so may throw anything. */
    public static Records.Page migrated(Records.Page page, GameDefinition game) throws InvalidProtocolBufferException {
        Records.Page.Builder current = page.toBuilder();
        for (Records.Row.Builder row : current.getRowsBuilderList()) {
            migrate(page.getType(), row, game);
        }
        if (current.hasFound()) {
            migrate(page.getType(), current.getFoundBuilder(), game);
        }
        // A migration may have made the rows larger.
        while (current.getRowsCount() > 1 && current.build().getSerializedSize() > 2 * RecordQuery.MAX_PAGE_BYTES) {
            Records.Row last = current.getRows(current.getRowsCount() - 1);
            current.removeRows(current.getRowsCount() - 1)
                    .setNext(new Query.Position(last.getScore(), last.getKey()).toString());
        }
        return current.build();
    }

    /** Decodes a page that has been {@linkplain #migrated migrated}. Throws if its rows are of another type. */
    public static <R extends Message> Page<R> decode(Records.Page page, Class<R> type) {
        if (!page.getType().equals(Prototypes.nameOf(type))) {
            throw new IllegalArgumentException(
                    "this page has rows of " + page.getType() + ", and not of " + Prototypes.nameOf(type));
        }
        Table<R> table = new Table<>(type, page.getTableName(), page.getTablePlayer());
        return new Page<>(
                page.getRowsList().stream().map(row -> decode(row, table)).toList(),
                page.hasFound() ? Optional.of(decode(page.getFound(), table)) : Optional.empty(),
                page.getTotal(),
                page.getNext());
    }

    private static void migrate(String type, Records.Row.Builder row, GameDefinition game)
            throws InvalidProtocolBufferException {
        Message data = game.persistence().loadRecord(type, row.getData(), row.getVersion(), row.getOldestCompatible());
        row.setData(checked(data).toByteString());
    }

    private static Message checked(Message data) {
        if (data.getSerializedSize() > StoreTransaction.OfRow.MAX_BYTES) {
            throw new IllegalArgumentException("a record has at most " + StoreTransaction.OfRow.MAX_BYTES
                    + " bytes, and this " + data.getDescriptorForType().getFullName() + " has "
                    + data.getSerializedSize());
        }
        return data;
    }

    private static <R extends Message> Row<R> decode(Records.Row row, Table<R> table) {
        return new Row<>(
                new Row.Key<>(table, row.getKey(), row.getOwner()),
                Prototypes.parse(table.type(), row.getData()).orElseThrow(),
                row.getScore(),
                row.getRank(),
                Holdings.of(
                        Prototypes.parse(Wire.Holdings.class, row.getHoldings()).orElseThrow()),
                row.getRevision());
    }

    private static TableKey keyOf(Table<?> table, GameDefinition game) {
        String type = Prototypes.nameOf(table.type());
        if (!game.persistence().records().containsKey(type)) {
            throw new IllegalArgumentException(type + " was not declared with Rules.records");
        }
        return new TableKey(type, table.name(), table.player());
    }
}
