package dev.plesio.server.logs;

import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.rules.supervision.Supervisor;
import dev.plesio.server.watchdog.RuleSupervisor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs the failures of a game's rules. Clients can cause one with every message, so only the 1st, 2nd, 4th, 8th… of
 * each kind is logged. Every stop by the watchdog is logged, because a rule that is stopped often gets suspended.
 *
 * @param counts how often each kind has happened, shared with every log that {@link #about} derives from this one
 * @param other what this log is about if that is not a character, or empty
 */
public record FaultLog(
        Supervisor supervisor,
        Map<String, Long> counts,
        @Nullable LogContext character,
        String other) implements RuleLog {
    private static final Logger LOG = LoggerFactory.getLogger(FaultLog.class);

    /** A rule's first runs load its classes, so its first overruns are logged only if they are this long. */
    private static final long LONG_OVERRUN_MS = 500;

    private static final int MIN_OVERRUNS = 4;

    /** Players may choose the names of groups and instances. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    public FaultLog() {
        this(new RuleSupervisor(), new ConcurrentHashMap<>(), null, "");
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public void failed(String rule, Throwable problem) {
        rateLimited(
                "failed " + rule,
                count -> LOG.error("The rule for {} failed{} ({} so far)", rule, forEntity(), count, problem));
    }

    @Override
    public void overran(String rule, long tookMs) {
        rateLimited("overran " + rule, count -> {
            if (count >= MIN_OVERRUNS || tookMs >= LONG_OVERRUN_MS) {
                String line = "The rule for {} took {} ms{}, which is over a tick ({} so far)";
                LOG.warn(line, rule, tookMs, forEntity(), count);
            }
        });
    }

    @Override
    public void stopped(String rule, Throwable cause) {
        write(() -> LOG.error("The rule for {} was stopped{}: {}", rule, forEntity(), cause.getMessage(), cause));
    }

    @Override
    public void stuck(String rule, Throwable cause) {
        String line = "The rule for {} cannot be stopped{}, and holds its thread until it returns or this node is"
                + " restarted: {}";
        write(() -> LOG.error(line, rule, forEntity(), cause.getMessage(), cause));
    }

    @Override
    public void overLimit(String source, String outcome) {
        rateLimited(
                "limit " + source,
                count -> LOG.warn("{} hit a limit{}: {} ({} so far)", source, forEntity(), printable(outcome), count));
    }

    @Override
    public void closedType(String type) {
        String line = "A client's {} was refused, because the game has no rule for it. Add one, or call"
                + " rules.openToClients ({} so far)";
        rateLimited("closed " + type, count -> LOG.warn(line, type, count));
    }

    @Override
    public RuleLog about(long id, String name) {
        return new FaultLog(supervisor, counts, new LogContext(id, name), "");
    }

    @Override
    public RuleLog about(String entity) {
        return new FaultLog(supervisor, counts, null, entity);
    }

    @Override
    public String entity() {
        return character == null ? other : "the character " + character.id();
    }

    /** Empty for a character, which the {@link LogContext} names. */
    private String forEntity() {
        return other.isEmpty() ? "" : " for " + printable(other);
    }

    private void rateLimited(String fault, LongConsumer logging) {
        long count = counts.merge(fault, 1L, Long::sum);
        if (Long.bitCount(count) == 1) {
            write(() -> logging.accept(count));
        }
    }

    private void write(Runnable logging) {
        if (character == null) {
            logging.run();
        } else {
            character.in(logging);
        }
    }

    private static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }
}
