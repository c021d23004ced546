package dev.plesio.server.sql.accounts;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Owners;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The deleted characters among one batch's owners. No request that was in flight for them may recreate them. */
public final class DeletedCharacters {
    private final Set<Owner> deleted = new HashSet<>();

    /** The caller has locked the owners. */
    public DeletedCharacters(SqlSession session, Collection<Owner> owners) throws SQLException {
        session.visitAny(
                "owner",
                "deleted_characters",
                "owner",
                owners.stream().filter(Owners::isCharacter).map(Owners::key).toList(),
                row -> deleted.add(Owners.parse(row.getString(1))));
    }

    /**
     * The result of opening or saving a deleted character, and null for any other request. It opens with no login,
     * which ends its session. Its saves are dropped and not refused, because a player actor that is refused stops
     * without removing its avatar.
     */
    public @Nullable Result answer(Request request) {
        if (request instanceof Request.Open open && deleted.contains(open.owner())) {
            return new Result.Opened(null, Inventory.EMPTY, List.of(), List.of());
        }
        Request write = request instanceof Request.FinalSave last ? last.save() : request;
        return write instanceof Request.Save save && deleted.contains(save.owner()) ? new Result.Saved(null) : null;
    }

    /** Null unless the transaction names or saves a deleted character. */
    public Result.@Nullable Refused refusal(Request.Transact transact) {
        if (deleted.isEmpty()) {
            return null;
        }
        List<StoreTransaction.Step> steps = transact.transaction().steps();
        for (int index = 0; index < steps.size(); index++) {
            StoreTransaction.Step step = steps.get(index);
            if (deleted.contains(step.from()) || deleted.contains(step.to())) {
                return new Result.Refused(index, Result.Shortfall.DELETED);
            }
        }
        Request.Save save = transact.save();
        return save != null && deleted.contains(save.owner()) ? new Result.Refused(0, Result.Shortfall.DELETED) : null;
    }
}
