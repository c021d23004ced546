package dev.plesio.server.admin.routes;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.http.Reply;
import dev.plesio.server.logs.LogContext;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.AccountQueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kicks players, and bans and unbans accounts. */
public record ModerationRoutes(AdminContext node) {
    private static final Logger LOG = LoggerFactory.getLogger(ModerationRoutes.class);

    private static final int MAX_REASON_CHARACTERS = 256;
    private static final int MAX_ACCOUNT_CHARACTERS = 300;
    private static final int MAX_BANS = 200;
    private static final int MAX_CHARACTERS_OF_A_BAN = 20;
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(50);

    /** Added to the wait for an answer: long enough for a lost node to be removed and for its clients to resume. */
    private static final long FAILOVER_MS = 20_000;

    /** Only the node that runs the player's actor gives an answer, which says whether the player was logged in. */
    record Kick(long id, Farewell reason, String detail) implements NodeQuery<Boolean> {
        @Override
        public List<Boolean> answer(AdminContext node) {
            return node.actors()
                    .players(List.of(id), (player, nowMs) -> Optional.of(player.expel(reason, detail, nowMs)));
        }
    }

    /** Only the node that runs the player's actor gives an answer. */
    record EndStoredLogin(long id) implements NodeQuery<Boolean> {
        @Override
        public List<Boolean> answer(AdminContext node) {
            return node.actors().players(List.of(id), (player, nowMs) -> {
                player.endStoredLogin(nowMs);
                return Optional.of(true);
            });
        }
    }

    public Reply kick(ApiRequest request) throws StoreException {
        request.expect("player", "reason");
        String reason = reasonOf(request);
        AccountQueries.Listing character =
                PlayerRoutes.find(node.accounts(), request.json().path("player").asText());
        new LogContext(character.id(), character.name()).in(() -> LOG.info("{} kicks: {}", request.source(), reason));
        return Json.ok(Map.of("kicked", endSession(new Kick(character.id(), Farewell.FAREWELL_KICKED, reason))));
    }

    public Reply ban(ApiRequest request) throws StoreException {
        request.expect("account", "reason");
        String account = accountOf(request);
        String reason = reasonOf(request);
        List<Long> playing = node.accounts()
                .ban(new AccountQueries.Ban(account, reason, node.nowMs()))
                .orElseThrow(() -> ApiException.unknown(account + " in the store"));
        LOG.info("{} bans {}: {}", request.source(), account, reason);
        return Json.ok(Map.of("kicked", endSessions(playing, Farewell.FAREWELL_BANNED, reason)));
    }

    public Reply unban(ApiRequest request) throws StoreException {
        request.expect("account");
        String account = accountOf(request);
        boolean lifted = node.accounts().unban(account);
        if (lifted) {
            LOG.info("{} lifts the ban of {}", request.source(), account);
        }
        return Json.ok(Map.of("lifted", lifted));
    }

    public Reply list(ApiRequest request) throws StoreException {
        record Banned(String account, String reason, long timeMs, List<CharacterName> characters) {}

        List<Banned> bans = new ArrayList<>();
        for (AccountQueries.Ban ban : node.accounts().bans(request.parameter("after", ""), MAX_BANS + 1)) {
            List<AccountQueries.Listing> owned = node.accounts().charactersOf(ban.account(), MAX_CHARACTERS_OF_A_BAN);
            bans.add(new Banned(ban.account(), ban.reason(), ban.timeMs(), CharacterName.of(owned)));
        }
        return Json.ok(Json.page("bans", bans, MAX_BANS));
    }

    /** Ends the sessions of these characters, and returns whether any had one. */
    boolean endSessions(List<Long> characters, Farewell reason, String detail) throws StoreException {
        boolean any = false;
        for (long character : characters) {
            any |= endSession(new Kick(character, reason, detail));
        }
        return any;
    }

    /**
     * Ends a player's session, and returns whether it had one. If no node runs the player's actor, the player is
     * offline or migrating, so this starts the actor and asks again. A restarted actor does not know of a session until
     * its client reconnects, so its "not logged in" counts only if no client can be reconnecting.
     */
    private boolean endSession(Kick kick) throws StoreException {
        long deadlineMs = node.nowMs() + node.rpc().waitMs() + FAILOVER_MS;
        do {
            Optional<Boolean> hadLogin =
                    ScatterGather.ask(node, kick).rows().stream().reduce(Boolean::logicalOr);
            if (hadLogin.isEmpty()) {
                node.actors().send(new ActorAddress.OfPlayer(kick.id), new ToAnyActor.Start());
            } else if (hadLogin.get() || (isOffline(kick) && endStoredLogin(kick.id))) {
                return hadLogin.get();
            }
            LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
        } while (node.nowMs() < deadlineMs && !Thread.currentThread().isInterrupted());
        throw ApiException.unavailable(
                "the node of character " + kick.id + " does not answer, so it may still be playing");
    }

    /**
     * Keeps a client that is away from resuming a login from before a restart. Returns false if there is such a login,
     * and the player's actor was not reached.
     */
    private boolean endStoredLogin(long id) throws StoreException {
        return !node.accounts().hasLogin(id)
                || ScatterGather.ask(node, new EndStoredLogin(id)).rows().contains(true);
    }

    /** A banned client cannot resume, so for a ban it is enough that the player has no open connection. */
    private boolean isOffline(Kick kick) throws StoreException {
        Presence online = Presence.ask(node, List.of(kick.id));
        return !online.isConnected(kick.id)
                && (kick.reason == Farewell.FAREWELL_BANNED || !online.mayBeReconnecting(kick.id));
    }

    static String accountOf(ApiRequest request) {
        String account = request.text("account", MAX_ACCOUNT_CHARACTERS);
        if (!account.startsWith("account:") && !account.startsWith("guest:")) {
            throw ApiException.badInput("account must be account:SUBJECT or guest:NAME");
        }
        return account;
    }

    static String reasonOf(ApiRequest request) {
        return request.text("reason", MAX_REASON_CHARACTERS);
    }
}
