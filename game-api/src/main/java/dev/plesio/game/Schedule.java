package dev.plesio.game;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;

/** The times at which a {@linkplain WorldKind#schedule scheduled rule} runs. Restarts do not shift them. Immutable. */
public final class Schedule {
    private static final Duration MIN_PERIOD = Duration.ofSeconds(1);
    private static final Duration MAX_PERIOD = Duration.ofDays(366);

    private final LongUnaryOperator next;

    private Schedule(LongUnaryOperator next) {
        this.next = next;
    }

    /**
     * Each multiple of a period in world time, so an hourly rule runs on the hour.
     *
     * @param period from a second to a year
     */
    public static Schedule every(Duration period) {
        if (period.compareTo(MIN_PERIOD) < 0 || period.compareTo(MAX_PERIOD) > 0) {
            throw new IllegalArgumentException("a schedule's period is from a second to a year, and not " + period);
        }
        long periodMs = period.toMillis();
        return new Schedule(afterMs -> (Math.floorDiv(afterMs, periodMs) + 1) * periodMs);
    }

    /** Once a day, also when daylight saving repeats the time. If it skips the time, the rule runs that much later. */
    public static Schedule daily(LocalTime time, ZoneId zone) {
        return on(date -> true, time, zone);
    }

    /** Like {@link #daily}, on one day of the week. */
    public static Schedule weekly(DayOfWeek day, LocalTime time, ZoneId zone) {
        Objects.requireNonNull(day, "day");
        return on(date -> date.getDayOfWeek().equals(day), time, zone);
    }

    /** The first of its times that is later than this one, in milliseconds of world time. Use it for a countdown. */
    public long nextAfter(long timeMs) {
        return next.applyAsLong(timeMs);
    }

    private static Schedule on(Predicate<LocalDate> days, LocalTime time, ZoneId zone) {
        Objects.requireNonNull(time, "time");
        Objects.requireNonNull(zone, "zone");
        return new Schedule(afterMs -> {
            // From the day before, whose time daylight saving may have moved past midnight.
            LocalDate date =
                    LocalDate.ofInstant(Instant.ofEpochMilli(afterMs), zone).minusDays(1);
            for (; ; date = date.plusDays(1)) {
                long timeMs = date.atTime(time).atZone(zone).toInstant().toEpochMilli();
                if (timeMs > afterMs && days.test(date)) {
                    return timeMs;
                }
            }
        });
    }
}
