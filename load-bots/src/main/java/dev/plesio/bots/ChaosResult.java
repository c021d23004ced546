package dev.plesio.bots;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.bots.impact.FaultImpact;
import dev.plesio.bots.impact.FaultImpact.Kind;
import dev.plesio.bots.probe.InventoryErrors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a chaos run adds to its {@link Report}. docs/reference/reports.md says how each figure is measured.
 *
 * @param impact the errors that the bots reported, already sorted into excused and not
 * @param problems descriptions of what went wrong with the fault or the recovery
 */
public record ChaosResult(
        String fault,
        Duration outage,
        Optional<Duration> maxOutage,
        FaultImpact impact,
        InventoryErrors valuables,
        List<Event> events,
        List<String> problems) {
    /** A step of the fault, timed from the end of the ramp. */
    public record Event(Duration time, String what) {
        double seconds() {
            return Math.rint(time.toMillis() / 100.0) / 10;
        }
    }

    public List<String> failures() {
        List<String> failures = new ArrayList<>(problems);
        maxOutage
                .filter(limit -> outage.toMillis() > limit.toMillis())
                .ifPresent(limit -> failures.add("the outage of " + outage.toMillis() + " ms is longer than the "
                        + limit.toMillis() + " ms of --max-outage"));
        if (impact.counted(Kind.CHECK) == 0) {
            failures.add(
                    "no view was checked, since no bot came into sight of another. Give more --bots, or --behaviour crowd");
        }
        if (impact.counted(Kind.UNANSWERED_LOGIN) > 0) {
            failures.add("logins that no node answered: " + impact.counted(Kind.UNANSWERED_LOGIN));
        }
        if (valuables.lost() > 0) {
            failures.add("transfers lost: " + valuables.lost());
        }
        if (valuables.duplicated() > 0) {
            failures.add("transfers duplicated: " + valuables.duplicated());
        }
        if (valuables.uncounted() > 0) {
            failures.add("pairs of bots whose holdings could not be counted: " + valuables.uncounted());
        }
        if (valuables.transfers() == 0) {
            failures.add("no transfer was acknowledged");
        }
        return failures;
    }

    void addTo(ObjectNode json) {
        json.put("fault", fault).put("outage_ms", outage.toMillis());
        json.putObject("valuables")
                .put("transfers", valuables.transfers())
                .put("unknown", valuables.unknown())
                .put("lost", valuables.lost())
                .put("duplicated", valuables.duplicated())
                .put("uncounted", valuables.uncounted());
        json.putObject("during_outage")
                .put("missing", impact.excused(Kind.MISSING))
                .put("stale", impact.excused(Kind.STALE))
                .put("corrections", impact.excused(Kind.CORRECTION))
                .put("pairs_excused", impact.excused(Kind.CHECK))
                .put("pairs_checked", impact.checksDuringFault());
        ArrayNode list = json.putArray("events");
        events.forEach(event -> list.addObject().put("at_s", event.seconds()).put("what", event.what));
    }

    Map<String, Object> rows() {
        Map<String, Object> rows = new LinkedHashMap<>();
        rows.put("fault", fault);
        events.forEach(event -> rows.merge("  at " + event.seconds() + " s", event.what, (a, b) -> a + "; " + b));
        rows.put("outage", outage.toMillis() + " ms");
        rows.put(
                "valuables",
                valuables.transfers() + " transfers and " + valuables.unknown() + " of unknown outcome: "
                        + valuables.lost() + " lost, " + valuables.duplicated() + " duplicated");
        rows.put(
                "meanwhile",
                impact.excused(Kind.MISSING) + " missing, " + impact.excused(Kind.STALE) + " stale and "
                        + impact.excused(Kind.CORRECTION) + " corrected among bots that the fault separated; "
                        + impact.excused(Kind.CHECK)
                        + " pairs excused, " + impact.checksDuringFault() + " checked");
        return rows;
    }
}
