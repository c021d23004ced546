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
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kicks and bans. */
public record ModerationRoutes(AdminContext self, ScatterGather canvass) {
    private static final Logger LOG = LoggerFactory.getLogger(ModerationRoutes.class);

    static final int MAX_REASON_CHARACTERS = 256;
    private static final int MAX_ACCOUNT_CHARACTERS = 300;
    private static final int MAX_BANS = 200;
    private static final int MAX_CHARACTERS_OF_A_BAN = 20;
    private static final Duration PAUSE = Duration.ofMillis(50);

    /** On top of the wait for an answer: long enough for a lost node to be removed, and for its clients to resume. */
    private static final long FAILOVER_MS = 20_000;

    /** Answered with whether the player had a login, by the one node that has it. */
    record Kick(long id, Farewell reason, String detail) implements NodeQuery<Boolean[]> {
        @Override
        public Class<Boolean[]> answerType() {
            return Boolean[].class;
        }

        @Override
        public Boolean[] answer(AdminContext node) {
            return node.membership()
                    .inspector()
                    .players(List.of(id), (player, nowMs) -> Optional.of(player.expel(reason, detail, nowMs)))
                    .toArray(Boolean[]::new);
        }
    }

    public Reply kick(ApiRequest request) throws ApiException, StoreException {
        request.expect("player", "reason");
        String reason = request.text("reason", MAX_REASON_CHARACTERS);
        AccountQueries.Listing character = PlayerRoutes.find(
                accountQueries(), request.json().path("player").asText());
        new LogContext(character.id(), character.name()).in(() -> LOG.info("{} kicks: {}", request.source(), reason));
        return Json.ok(Json.object().put("kicked", expel(new Kick(character.id(), Farewell.FAREWELL_KICKED, reason))));
    }

    public Reply ban(ApiRequest request) throws ApiException, StoreException {
        request.expect("account", "reason");
        AccountQueries.Ban ban =
                new AccountQueries.Ban(accountOf(request), request.text("reason", MAX_REASON_CHARACTERS), self.nowMs());
        List<Long> playing =
                accountQueries().ban(ban).orElseThrow(() -> ApiException.unknown(ban.account() + " in the store"));
        LOG.info("{} bans {}: {}", request.source(), ban.account(), ban.reason());
        boolean kicked = false;
        for (long character : playing) {
            kicked |= expel(new Kick(character, Farewell.FAREWELL_BANNED, ban.reason()));
        }
        return Json.ok(Json.object().put("kicked", kicked));
    }

    public Reply unban(ApiRequest request) throws ApiException, StoreException {
        request.expect("account");
        String account = accountOf(request);
        boolean lifted = accountQueries().unban(account);
        if (lifted) {
            LOG.info("{} lifts the ban of {}", request.source(), account);
        }
        return Json.ok(Json.object().put("lifted", lifted));
    }

    public Reply list(ApiRequest request) throws ApiException, StoreException {
        record Banned(String account, String reason, long timeMs, List<CharacterName> characters) {}
        record Bans(boolean more, List<Banned> bans) {}
        List<AccountQueries.Ban> bans = accountQueries().bans(request.parameter("after", ""), MAX_BANS + 1);
        List<Banned> shown = new ArrayList<>();
        for (AccountQueries.Ban ban : bans.subList(0, Math.min(bans.size(), MAX_BANS))) {
            shown.add(new Banned(
                    ban.account(),
                    ban.reason(),
                    ban.timeMs(),
                    CharacterName.of(accountQueries().charactersOf(ban.account(), MAX_CHARACTERS_OF_A_BAN))));
        }
        return Json.ok(new Bans(bans.size() > MAX_BANS, shown));
    }

    /**
     * A player that no node has is offline, or on its way between two, so it is started. One that has started anew knows
     * of no login until its client has found it again, so its word counts only if no client can be on the way.
     */
    boolean expel(Kick order) throws ApiException, StoreException {
        long deadlineMs = self.nowMs() + self.membership().adminRpc().waitMs() + FAILOVER_MS;
        do {
            Optional<Boolean> hadLogin =
                    canvass.ask(order).answers().flatMap(Arrays::stream).reduce(Boolean::logicalOr);
            if (hadLogin.isEmpty()) {
                self.membership().inspector().send(new ActorAddress.OfPlayer(order.id), new ToAnyActor.Start());
            } else if (hadLogin.get() || isAbsent(order)) {
                return hadLogin.get();
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        } while (self.nowMs() < deadlineMs && !Thread.currentThread().isInterrupted());
        throw ApiException.unavailable(
                "the node of character " + order.id + " does not answer, so it may still be playing");
    }

    /** A banned client cannot resume, so only a connection that it still has is waited for. */
    private boolean isAbsent(Kick order) throws ApiException, StoreException {
        OnlineQuery.Online online = OnlineQuery.take(self, canvass, List.of(order.id));
        return !online.isConnected(order.id)
                && (order.reason == Farewell.FAREWELL_BANNED || !online.mayBeOnItsWay(order.id));
    }

    private AccountQueries accountQueries() {
        return self.store().accountQueries();
    }

    static String accountOf(ApiRequest request) throws ApiException {
        String account = request.text("account", MAX_ACCOUNT_CHARACTERS);
        if (!account.startsWith("account:") && !account.startsWith("guest:")) {
            throw ApiException.badInput("account must be account:SUBJECT or guest:NAME");
        }
        return account;
    }
}
