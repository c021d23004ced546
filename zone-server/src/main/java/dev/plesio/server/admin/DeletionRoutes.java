package dev.plesio.server.admin;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.Directory;
import dev.plesio.server.sql.StoreException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes accounts, and lists who has deleted which. */
record DeletionRoutes(Premises self, Sanctions sanctions) {
    private static final Logger LOG = LoggerFactory.getLogger(DeletionRoutes.class);
    private static final int MAX_LISTED = 200;

    /** The store comes first, so that no login or ticket gets in behind the kick. A repeated request kicks again. */
    Reply delete(Call call) throws Problem, StoreException {
        record Answer(boolean deleted, List<String> characters, boolean kicked, boolean banned) {}
        call.expect("account", "reason");
        String account = Sanctions.accountOf(call);
        String reason = call.text("reason", Sanctions.MAX_REASON_CHARACTERS);
        Directory.Deleted outcome =
                directory().delete(new Directory.DeletionOrder(account, reason, call.source(), self.nowMs()));
        if (outcome.ever().isEmpty()) {
            throw unknown(account);
        }
        if (!outcome.now().isEmpty()) {
            LOG.info("{} deletes {} with the characters {}: {}", call.source(), account, outcome.now(), reason);
        }
        boolean kicked = false;
        for (long character : outcome.ever()) {
            kicked |= sanctions.expel(new Sanctions.Expel(character, Farewell.FAREWELL_KICKED, reason));
        }
        return Json.ok(new Answer(
                !outcome.now().isEmpty(),
                outcome.now().stream().map(String::valueOf).toList(),
                kicked,
                outcome.banned()));
    }

    Reply list(Call call) throws Problem, StoreException {
        record Deletions(boolean more, List<Directory.Deletion> deletions) {}
        List<Directory.Deletion> found = directory().deletions(call.parameter("account", ""), MAX_LISTED + 1);
        return Json.ok(new Deletions(
                found.size() > MAX_LISTED, found.stream().limit(MAX_LISTED).toList()));
    }

    private Problem unknown(String account) throws StoreException {
        return Problem.unknown(account + " in the store"
                + (directory().find(account).isPresent()
                        ? " in this Unicode spelling. Copy the account from /api/players"
                        : ""));
    }

    private Directory directory() {
        return self.store().directory();
    }
}
