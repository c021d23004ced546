package dev.plesio.cli.bots;

import dev.plesio.bots.BotRun;
import dev.plesio.bots.plan.Plan;
import dev.plesio.bots.plan.PlanException;
import dev.plesio.bots.report.Report;
import dev.plesio.cli.Main;
import dev.plesio.cli.options.BadInput;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import picocli.CommandLine;

/** Runs bots in front of a user: live figures on standard error, then the report on standard output. */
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
     * The same, for a command that has more to do. After a signal, the process ends as soon as this has returned.
     *
     * @param amend adds to the report, while the bots are still in the world
     * @param cleanUp runs once the bots have logged out, however the run ended
     */
    public int run(Supplier<BotRun> start, UnaryOperator<Report> amend, Runnable cleanUp) {
        CompletableFuture<Integer> exit = new CompletableFuture<>();
        int status = Main.FAILED;
        try (BotRun run = start.get()) {
            stopOnSignal(run, exit);
            Report report = amend.apply(watch(run));
            command.getOut().print(json ? report.json().toPrettyString() + System.lineSeparator() : report.text());
            command.getOut().flush();
            page.ifPresent(file -> file.write(report.html()));
            status = report.passed() ? 0 : Main.FAILED;
            return status;
        } catch (PlanException e) {
            status = Main.BAD_INPUT;
            throw new BadInput(e);
        } catch (BadInput e) {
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

    /** Says something between the live figures. */
    public void announce(String news) {
        new ProgressLine(command.getErr(), ProgressLine.standardErrorIsTerminal()).keep(news);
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

    /** A JVM that a signal stops exits with that signal's status. Only halting from a hook gives it another. */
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
