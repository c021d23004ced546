package dev.plesio.server.admin;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.http.Reply;
import dev.plesio.server.logs.Mention;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.sql.Directory;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.world.Carriage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kicks and bans. */
record Sanctions(Premises self, Canvass canvass) {
    private static final Logger LOG = LoggerFactory.getLogger(Sanctions.class);

    static final int MAX_REASON_CHARACTERS = 256;
    private static final int MAX_ACCOUNT_CHARACTERS = 300;
    private static final int MAX_BANS = 200;
    private static final int MAX_CHARACTERS_OF_A_BAN = 20;
    private static final Duration PAUSE = Duration.ofMillis(50);

    /** On top of the wait for an answer: long enough for a lost node to be removed, and for its clients to resume. */
    private static final long FAILOVER_MS = 20_000;

    /** Answered with whether the player had a login, by the one node that has it. */
    record Expel(long id, Farewell reason, String detail) implements Query<Boolean[]> {
        @Override
        public Class<Boolean[]> answerType() {
            return Boolean[].class;
        }

        @Override
        public Boolean[] answer(Premises node) {
            return node.membership()
                    .inspector()
                    .players(List.of(id), (player, nowMs) -> Optional.of(player.expel(reason, detail, nowMs)))
                    .toArray(Boolean[]::new);
        }
    }

    Reply kick(Call call) throws Problem, StoreException {
        call.expect("player", "reason");
        String reason = call.text("reason", MAX_REASON_CHARACTERS);
        Directory.Listing character =
                PlayerRoutes.find(directory(), call.json().path("player").asText());
        new Mention(character.id(), character.name()).in(() -> LOG.info("{} kicks: {}", call.source(), reason));
        return Json.ok(Json.object().put("kicked", expel(new Expel(character.id(), Farewell.FAREWELL_KICKED, reason))));
    }

    Reply ban(Call call) throws Problem, StoreException {
        call.expect("account", "reason");
        Directory.Ban ban =
                new Directory.Ban(accountOf(call), call.text("reason", MAX_REASON_CHARACTERS), self.nowMs());
        List<Long> playing = directory().ban(ban).orElseThrow(() -> Problem.unknown(ban.account() + " in the store"));
        LOG.info("{} bans {}: {}", call.source(), ban.account(), ban.reason());
        boolean kicked = false;
        for (long character : playing) {
            kicked |= expel(new Expel(character, Farewell.FAREWELL_BANNED, ban.reason()));
        }
        return Json.ok(Json.object().put("kicked", kicked));
    }

    Reply unban(Call call) throws Problem, StoreException {
        call.expect("account");
        String account = accountOf(call);
        boolean lifted = directory().unban(account);
        if (lifted) {
            LOG.info("{} lifts the ban of {}", call.source(), account);
        }
        return Json.ok(Json.object().put("lifted", lifted));
    }

    Reply list(Call call) throws Problem, StoreException {
        record Banned(String account, String reason, long timeMs, List<CharacterName> characters) {}
        record Bans(boolean more, List<Banned> bans) {}
        List<Directory.Ban> bans = directory().bans(call.parameter("after", ""), MAX_BANS + 1);
        List<Banned> shown = new ArrayList<>();
        for (Directory.Ban ban : bans.subList(0, Math.min(bans.size(), MAX_BANS))) {
            shown.add(new Banned(
                    ban.account(),
                    ban.reason(),
                    ban.timeMs(),
                    CharacterName.of(directory().charactersOf(ban.account(), MAX_CHARACTERS_OF_A_BAN))));
        }
        return Json.ok(new Bans(bans.size() > MAX_BANS, shown));
    }

    /**
     * A player that no node has is offline, or on its way between two, so it is started. One that has started anew knows
     * of no login until its client has found it again, so its word counts only if no client can be on the way.
     */
    boolean expel(Expel order) throws Problem, StoreException {
        long deadlineMs = self.nowMs() + self.membership().hotline().waitMs() + FAILOVER_MS;
        do {
            Optional<Boolean> hadLogin =
                    canvass.ask(order).answers().flatMap(Arrays::stream).reduce(Boolean::logicalOr);
            if (hadLogin.isEmpty()) {
                self.membership().inspector().send(new Mailbox.OfPlayer(order.id), new Carriage.Rouse());
            } else if (hadLogin.get() || isAbsent(order)) {
                return hadLogin.get();
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        } while (self.nowMs() < deadlineMs && !Thread.currentThread().isInterrupted());
        throw Problem.unavailable("the node of character " + order.id + " does not answer, so it may still be playing");
    }

    /** A banned client cannot resume, so only a connection that it still has is waited for. */
    private boolean isAbsent(Expel order) throws Problem, StoreException {
        RollCall.Attendance attendance = RollCall.take(self, canvass, List.of(order.id));
        return !attendance.isConnected(order.id)
                && (order.reason == Farewell.FAREWELL_BANNED || !attendance.mayBeOnItsWay(order.id));
    }

    private Directory directory() {
        return self.store().directory();
    }

    static String accountOf(Call call) throws Problem {
        String account = call.text("account", MAX_ACCOUNT_CHARACTERS);
        if (!account.startsWith("account:") && !account.startsWith("guest:")) {
            throw Problem.badInput("account must be account:SUBJECT or guest:NAME");
        }
        return account;
    }
}
