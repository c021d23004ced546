package dev.plesio.cli.store;

import dev.plesio.cli.options.BadInput;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.inventory.LedgerHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code plesio store ledger}. */
@Command(
        name = "ledger",
        description = "Shows the inventory and latest transactions of a character or group.",
        sortOptions = false,
        footer = {"%nExample:", "  plesio store ledger account:ann --limit 20"})
final class StoreLedgerCommand implements Callable<Integer> {
    private static final int MAX_LIMIT = 10_000;

    @Parameters(
            paramLabel = "HOLDER",
            description =
                    "character:ID, group:KIND/NAME or npc:MAP/ID; account:NAME or guest:NAME for its only character;"
                            + " or item:ID for the history of an item.")
    String holder = "";

    @Option(names = "--limit", paramLabel = "N", description = "How many transactions. Default: 100.")
    int limit = 100;

    @Option(names = "--before", paramLabel = "ID", description = "Show only transactions before the one with this id.")
    long before = Long.MAX_VALUE;

    @Mixin
    StoreCommand.Options options = new StoreCommand.Options();

    @Override
    public Integer call() {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new BadInput("--limit must be from 1 to " + MAX_LIMIT + ". Go further back with --before");
        }
        LedgerHistory history = options.ask(store -> Inspection.history(store, holder, before, limit));
        options.print(history.toJson(), lines(history));
        return 0;
    }

    private static List<String> lines(LedgerHistory history) {
        List<String> lines = new ArrayList<>();
        if (history.more()) {
            lines.add("For older transactions, add --before "
                    + history.transactions().get(0).id());
        }
        for (LedgerHistory.Transaction transaction : history.transactions()) {
            lines.add("#" + transaction.id() + "  " + transaction.time() + "  " + transaction.reason());
            transaction.steps().forEach(step -> lines.add("  " + describe(step)));
        }
        if (!history.holder().startsWith("item:")) {
            boolean empty = history.stacks().isEmpty() && history.items().isEmpty();
            lines.add(history.holder() + (empty ? " holds nothing" : " holds"));
            history.stacks().forEach((name, count) -> lines.add("  " + count + " " + name));
            history.items().forEach(held -> lines.add("  " + item(held.id(), held.type())));
        }
        return lines;
    }

    private static String describe(LedgerHistory.Step step) {
        String what = step.item() == null ? step.count() + " " + step.name() : item(step.item(), step.name());
        if (step.from() == null) {
            return what + " minted for " + step.to();
        }
        return what + (step.to() == null ? " burnt from " + step.from() : " from " + step.from() + " to " + step.to());
    }

    private static String item(long id, String type) {
        return "item:" + id + " (" + type + ")";
    }
}
