package dev.plesio.server.admin.routes;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.AccountQueries;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes accounts, and lists the audit trail of deletions. */
public record DeletionRoutes(AdminContext node, ModerationRoutes moderation) {
    private static final Logger LOG = LoggerFactory.getLogger(DeletionRoutes.class);
    private static final int MAX_LISTED = 200;

    /**
     * Deletes before it kicks, so that the player cannot log in or resume in between. A repeated request kicks again.
     */
    public Reply delete(ApiRequest request) throws StoreException {
        record Answer(boolean deleted, List<String> characters, boolean kicked, boolean banned) {}
        request.expect("account", "reason");
        String account = ModerationRoutes.accountOf(request);
        String reason = ModerationRoutes.reasonOf(request);
        AccountQueries.Deleted outcome = node.accounts()
                .delete(new AccountQueries.DeletionOrder(account, reason, request.source(), node.nowMs()));
        if (outcome.ever().isEmpty()) {
            boolean speltOtherwise = node.accounts().find(account).isPresent();
            String hint = speltOtherwise ? " in this Unicode spelling. Copy the account from /api/players" : "";
            throw ApiException.unknown(account + " in the store" + hint);
        }
        if (!outcome.now().isEmpty()) {
            LOG.info("{} deletes {} with the characters {}: {}", request.source(), account, outcome.now(), reason);
        }
        boolean kicked = moderation.endSessions(outcome.ever(), Farewell.FAREWELL_KICKED, reason);
        return Json.ok(new Answer(!outcome.now().isEmpty(), Json.ids(outcome.now()), kicked, outcome.banned()));
    }

    public Reply list(ApiRequest request) throws StoreException {
        String account = request.parameter("account", "");
        return Json.ok(Json.page("deletions", node.accounts().deletions(account, MAX_LISTED + 1), MAX_LISTED));
    }
}
