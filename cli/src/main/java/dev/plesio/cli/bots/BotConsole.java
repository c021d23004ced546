package dev.plesio.cli.bots;

import dev.plesio.bots.BotRun;
import dev.plesio.bots.Plan;
import dev.plesio.bots.PlanException;
import dev.plesio.bots.Report;
import dev.plesio.cli.Main;
import dev.plesio.cli.options.BadInput;
import dev.plesio.server.settings.SettingsException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import picocli.CommandLine;

/** Runs bots for a command: live figures go to standard error, and then the report to standard output. */
public final class BotConsole {
    /** After Ctrl-C, how long the report and the cleaning up may take before the process ends without them. */
    private static final long WIND_DOWN_S = 60;

    private final CommandLine command;
    private final boolean json;
    private final Optional<ReportFile> page;

    BotConsole(CommandLine command, boolean json, Optional<ReportFile> page) {
        this.command = command;
        this.json = json;
        this.page = page;
    }

    /** Runs a plan to its end, or until Ctrl-C or SIGTERM, and returns the exit status. */
    int run(Plan plan) {
        return run(() -> BotRun.start(plan), report -> report, () -> {});
    }

    /**
     * Runs bots for a command that also has a cluster to clean up. After a signal, the process ends as soon as this
     * returns.
     *
     * @param extendReport adds to the report, while the bots are still in the world
     * @param cleanUp runs once the bots have logged out, however the run ended
     */
    public int run(Supplier<BotRun> start, UnaryOperator<Report> extendReport, Runnable cleanUp) {
        CompletableFuture<Integer> exit = new CompletableFuture<>();
        int status = Main.FAILED;
        try (BotRun run = start.get()) {
            stopOnSignal(run, exit);
            Report report = extendReport.apply(watch(run));
            command.getOut().print(json ? report.json().toPrettyString() + System.lineSeparator() : report.text());
            command.getOut().flush();
            page.ifPresent(file -> file.write(report.html()));
            status = report.passed() ? 0 : Main.FAILED;
            return status;
        } catch (PlanException e) {
            status = Main.BAD_INPUT;
            throw new BadInput(e);
        } catch (BadInput | SettingsException e) {
            status = Main.BAD_INPUT;
            throw e;
        } finally {
            try {
                cleanUp.run();
            } finally {
                exit.complete(status);
            }
        }
    }

    /** Prints a line that the live figures do not overwrite. */
    public void announce(String text) {
        new ProgressLine(command.getErr(), ProgressLine.standardErrorIsTerminal()).keep(text);
    }

    private Report watch(BotRun run) {
        try (ProgressLine line = new ProgressLine(command.getErr(), ProgressLine.standardErrorIsTerminal())) {
            Optional<Report> report = run.await(line.interval());
            while (report.isEmpty()) {
                line.show(run.progress().line());
                report = run.await(line.interval());
            }
            return report.get();
        }
    }

    /**
     * A JVM that is stopped by a signal exits with that signal's status, unless a shutdown hook halts it with another.
     */
    private static void stopOnSignal(BotRun run, CompletableFuture<Integer> exit) {
        Runnable windDown = () -> {
            if (!exit.isDone()) {
                run.stop();
                Runtime.getRuntime()
                        .halt(exit.completeOnTimeout(Main.FAILED, WIND_DOWN_S, TimeUnit.SECONDS)
                                .join());
            }
        };
        Runtime.getRuntime().addShutdownHook(new Thread(windDown, "plesio-stop-bots"));
    }
}
