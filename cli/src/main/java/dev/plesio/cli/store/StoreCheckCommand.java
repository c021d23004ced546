package dev.plesio.cli.store;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.cli.Main;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.inventory.LedgerAudit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code plesio store check}. */
@Command(
        name = "check",
        description = "Checks that the ledger explains every balance and every item. Exits with 1 if it does not.",
        sortOptions = false,
        footer = {"%nExample:", "  plesio store check --data plesio-data --json"})
final class StoreCheckCommand implements Callable<Integer> {
    @Mixin
    StoreCommand.Options options = new StoreCommand.Options();

    @Override
    public Integer call() {
        LedgerAudit audit = options.ask(Inspection::check);
        options.print(json(audit), lines(audit));
        return audit.ok() ? 0 : Main.FAILED;
    }

    private static ObjectNode json(LedgerAudit audit) {
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("ok", audit.ok()).put("transactions", audit.transactions());
        json.put("records", audit.records());
        put(audit.stacks(), json.putObject("stacks"));
        put(audit.items(), json.putObject("items"));
        json.put("problem_count", audit.problemCount());
        audit.problems().forEach(json.putArray("problems")::add);
        return json;
    }

    private static void put(Map<String, LedgerAudit.Totals> all, ObjectNode json) {
        all.forEach((name, totals) -> json.putObject(name)
                .put("held", totals.held())
                .put("minted", totals.minted())
                .put("burnt", totals.burnt()));
    }

    private static List<String> lines(LedgerAudit audit) {
        List<String> lines = new ArrayList<>();
        addTable("Stack", audit.stacks(), lines);
        addTable("Item", audit.items(), lines);
        if (audit.records() > 0) {
            lines.add(String.format(Locale.ROOT, "Records: %,d.", audit.records()));
        }
        lines.addAll(audit.problems());
        if (audit.problemCount() > audit.problems().size()) {
            lines.add("and " + (audit.problemCount() - audit.problems().size()) + " more");
        }
        lines.add(String.format(
                Locale.ROOT,
                "Transactions: %,d. Problems: %,d. The ledger %s.",
                audit.transactions(),
                audit.problemCount(),
                audit.ok() ? "explains every balance and every item" : "does NOT explain what is held"));
        return lines;
    }

    private static void addTable(String heading, Map<String, LedgerAudit.Totals> all, List<String> lines) {
        if (!all.isEmpty()) {
            lines.add("%-32s %15s %15s %15s".formatted(heading, "Held", "Minted", "Burnt"));
            all.forEach((name, totals) -> lines.add(String.format(
                    Locale.ROOT, "%-32s %,15d %,15d %,15d", name, totals.held(), totals.minted(), totals.burnt())));
            lines.add("");
        }
    }
}
