package dev.plesio.cli.store;

import static dev.plesio.cli.store.StoreCommand.printable;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.cli.Main;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.inventory.LedgerAudit;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code plesio store check}. */
@Command(
        name = "check",
        description = "Checks that the ledger explains every balance and every item. Exits with 1 if it does not.",
        sortOptions = false,
        footer = {"%nExample:", "  plesio store check --data plesio-data --json"})
final class StoreCheckCommand implements Callable<Integer> {
    @Mixin
    StoreCommand.Options options = new StoreCommand.Options();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        LedgerAudit audit = options.ask(Inspection::check);
        PrintWriter out = spec.commandLine().getOut();
        if (options.json) {
            out.println(json(audit));
        } else {
            print(audit, out);
        }
        out.flush();
        return audit.ok() ? 0 : Main.FAILED;
    }

    private static ObjectNode json(LedgerAudit audit) {
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("ok", audit.ok()).put("transactions", audit.transactions());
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

    private static void print(LedgerAudit audit, PrintWriter out) {
        print("Stack", audit.stacks(), out);
        print("Item", audit.items(), out);
        audit.problems().forEach(problem -> out.println(printable(problem)));
        if (audit.problemCount() > audit.problems().size()) {
            out.println("and " + (audit.problemCount() - audit.problems().size()) + " more");
        }
        out.printf(
                Locale.ROOT,
                "Transactions: %,d. Problems: %,d. The ledger %s.%n",
                audit.transactions(),
                audit.problemCount(),
                audit.ok() ? "explains every balance and every item" : "does NOT explain what is held");
    }

    private static void print(String heading, Map<String, LedgerAudit.Totals> all, PrintWriter out) {
        if (all.isEmpty()) {
            return;
        }
        out.printf("%-32s %15s %15s %15s%n", heading, "Held", "Minted", "Burnt");
        all.forEach((name, totals) -> out.printf(
                Locale.ROOT,
                "%-32s %,15d %,15d %,15d%n",
                printable(name),
                totals.held(),
                totals.minted(),
                totals.burnt()));
        out.println();
    }
}
