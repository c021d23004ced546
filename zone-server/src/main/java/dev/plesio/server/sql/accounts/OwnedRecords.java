package dev.plesio.server.sql.accounts;

import dev.plesio.game.Transaction;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The records that go with an account's characters.
 *
 * @param holders those of the rows that have ever held valuables
 */
record OwnedRecords(List<Owner> rows, List<Owner> holders) {
    private static final String SELECT = """
            SELECT id, EXISTS (SELECT 1 FROM purses WHERE purses.owner = id) FROM records
            WHERE owner = ? AND owner <> 0 ORDER BY id""";

    static OwnedRecords of(SqlSession session, List<Long> characters) throws SQLException {
        OwnedRecords owned = new OwnedRecords(new ArrayList<>(), new ArrayList<>());
        for (long character : characters) {
            session.visit(
                    SELECT,
                    row -> {
                        owned.rows.add(new Owner(row.getString(1)));
                        if (row.getBoolean(2)) {
                            owned.holders.add(new Owner(row.getString(1)));
                        }
                    },
                    character);
        }
        return owned;
    }

    /** The steps that burn what they hold, and delete them. */
    List<StoreTransaction.Step> deletion() {
        List<StoreTransaction.Step> steps = new ArrayList<>();
        holders.forEach(row -> steps.add(new StoreTransaction.OfAll(row, null)));
        rows.forEach(row ->
                steps.add(new StoreTransaction.OfRow(row, 0, Transaction.RowChange.DELETE, 0, new byte[0], 0, 0)));
        return steps;
    }
}
