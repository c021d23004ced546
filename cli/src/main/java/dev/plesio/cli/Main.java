package dev.plesio.cli;

import dev.plesio.cli.bench.BenchCommand;
import dev.plesio.cli.bots.BotsCommand;
import dev.plesio.cli.cluster.ChaosCommand;
import dev.plesio.cli.cluster.DemoCommand;
import dev.plesio.cli.lab.LabCommand;
import dev.plesio.cli.map.MapCommand;
import dev.plesio.cli.newgame.NewCommand;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.OptionErrors;
import dev.plesio.cli.server.ClassArchive;
import dev.plesio.cli.server.ServerCommand;
import dev.plesio.cli.store.StoreCommand;
import dev.plesio.cli.token.TokenCommand;
import dev.plesio.server.settings.SettingsException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Exit status is 0 for success, 1 for a run that failed its own checks, and 2 for bad input. */
@Command(
        name = "plesio",
        description = "An MMO zone server that runs one seamless world on a cluster.",
        versionProvider = Version.class,
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "  sdk     Installs the libraries that a game is built with.",
            "  dist    Builds the archive and the packages (in a checkout only).",
            "  test    Runs every test and linter (in a checkout only).",
            "%nExample:",
            "  plesio demo --nodes 3 --bots 300 --duration 30s"
        })
public final class Main {
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;

    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            NewCommand.class,
            ServerCommand.class,
            BotsCommand.class,
            ChaosCommand.class,
            BenchCommand.class,
            TokenCommand.class,
            StoreCommand.class,
            MapCommand.class,
            LabCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public static void main(String[] args) {
        ClassArchive.openClassList();
        // Logback would go on without any log.
        String format = System.getenv().getOrDefault("PLESIO_LOG_FORMAT", "text");
        if (!format.equals("text") && !format.equals("json")) {
            System.err.println("plesio: PLESIO_LOG_FORMAT must be text or json, not '" + format + "'");
            System.exit(BAD_INPUT);
        }
        // Reading the options of every command would add a tenth to a node's start.
        boolean isServer = args.length > 0 && args[0].equals("server");
        System.exit(
                commandLine(isServer ? List.of(ServerCommand.class) : COMMANDS).execute(args));
    }

    public static CommandLine commandLine() {
        return commandLine(COMMANDS);
    }

    private static CommandLine commandLine(List<Class<?>> commands) {
        CommandLine line = new CommandLine(new Main());
        commands.forEach(line::addSubcommand);
        return line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setParameterExceptionHandler(Main::refuseOptions)
                .setExecutionExceptionHandler(Main::refuseInput);
    }

    private static int refuseOptions(ParameterException problem, String[] args) {
        CommandLine command = problem.getCommandLine();
        command.getErr().println("plesio: " + OptionErrors.describe(problem));
        if (command.getSubcommands().isEmpty()) {
            UnmatchedArgumentException.printSuggestions(problem, command.getErr());
            command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        } else {
            command.usage(command.getErr());
        }
        return BAD_INPUT;
    }

    private static int refuseInput(Exception problem, CommandLine command, ParseResult parsed) throws Exception {
        if (!(problem instanceof BadInput || problem instanceof SettingsException)) {
            throw problem;
        }
        command.getErr().println("plesio: " + problem.getMessage());
        return BAD_INPUT;
    }
}
