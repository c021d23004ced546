package dev.plesio.cli.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.SettingsOptions;
import dev.plesio.cli.options.StoreOptions;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.StoreException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code plesio store}. */
@Command(
        name = "store",
        description = "Checks, reads or backs up a store, even while nodes run. It never changes the store.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {StoreCheckCommand.class, StoreLedgerCommand.class, StoreBackupCommand.class},
        footer = {"%nExample:", "  plesio store check --data plesio-data"})
public final class StoreCommand {
    interface Question<T> {
        T ask(StoreSettings store) throws StoreException;
    }

    /** The options that its commands share. */
    static final class Options {
        @Mixin
        StoreOptions store = new StoreOptions();

        @Mixin
        SettingsOptions settings = new SettingsOptions();

        @Option(names = "--json", description = "Print one JSON object.")
        boolean json;

        @Spec(Spec.Target.MIXEE)
        @SuppressWarnings("NullAway.Init") // Set by picocli.
        CommandSpec command;

        /** Prints the answer in the form that was asked for. */
        void print(JsonNode asJson, List<String> lines) {
            PrintWriter out = command.commandLine().getOut();
            if (json) {
                out.println(asJson);
            } else {
                lines.forEach(line -> out.println(printable(line)));
            }
            out.flush();
        }

        <T> T ask(Question<T> question) {
            List<String> assignments = new ArrayList<>(settings.assignments);
            assignments.addAll(store.assignments());
            try {
                return question.ask(Settings.readStore(settings.file, assignments));
            } catch (StoreException e) {
                throw new BadInput(printable(String.valueOf(e.getMessage())));
            }
        }
    }

    /** Replaces control characters, so that a name that a player chose cannot send commands to the terminal. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]", "?");
    }
}
