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

/** Those of one batch's owners that have been deleted. Nothing that was under way for them may bring them back. */
public final class DeletedCharacters {
    private final Set<Owner> deleted = new HashSet<>();

    /** The caller has locked the owners. */
    public DeletedCharacters(SqlSession session, Collection<Owner> owners) throws SQLException {
        session.visitAny(
                "SELECT owner FROM deleted_characters WHERE owner",
                owners.stream()
                        .filter(owner -> owner.type() == Owner.Type.CHARACTER)
                        .map(Owners::key)
                        .toList(),
                row -> deleted.add(Owners.parse(row.getString(1))));
    }

    /**
     * For the opening or the save of a deleted character, and else null. It opens with no login, which ends any that it
     * has. Its saves are dropped and not refused, since a Player that is refused stops without removing its avatar.
     */
    public @Nullable Result answer(Request request) {
        if (request instanceof Request.Open open && deleted.contains(open.owner())) {
            return new Result.Opened(null, Inventory.EMPTY, List.of(), List.of());
        }
        Request write = request instanceof Request.FinalSave last ? last.save() : request;
        return write instanceof Request.Save save && deleted.contains(save.owner()) ? new Result.Saved(null) : null;
    }

    /** Null unless the deal names a deleted character, or saves one. */
    public Result.@Nullable Refused refusal(Request.Transact transact) {
        if (deleted.isEmpty()) {
            return null;
        }
        List<StoreTransaction.Step> steps = transact.transaction().steps();
        for (int index = 0; index < steps.size(); index++) {
            if (namesDeleted(steps.get(index))) {
                return new Result.Refused(index, Result.Shortfall.DELETED);
            }
        }
        Request.Save save = transact.save();
        return save != null && deleted.contains(save.owner()) ? new Result.Refused(0, Result.Shortfall.DELETED) : null;
    }

    private boolean namesDeleted(StoreTransaction.Step step) {
        if (step instanceof StoreTransaction.OfStack stack) {
            return deleted.contains(stack.from()) || deleted.contains(stack.to());
        }
        if (step instanceof StoreTransaction.OfItem item) {
            return deleted.contains(item.from()) || deleted.contains(item.to());
        }
        return deleted.contains(((StoreTransaction.NewItem) step).to());
    }
}
