package dev.plesio.cli.lab;

import dev.plesio.bots.lab.Lab;
import dev.plesio.bots.lab.LabException;
import dev.plesio.bots.lab.LabReport;
import dev.plesio.bots.lab.Setup;
import dev.plesio.bots.trace.TraceException;
import dev.plesio.bots.trace.TraceReader;
import dev.plesio.cli.bots.ReportFile;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.DelayOption;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Model;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code plesio lab}. */
@Command(
        name = "lab",
        description = "Replays a trace through a sender, a delayed link and an observer, without a server.",
        sortOptions = false,
        footer = {"%nExample:", "  plesio lab --trace match.csv --threshold 0.5 --latency 100 --report lab.html"})
public final class LabCommand implements Callable<Integer> {
    @Option(
            names = "--trace",
            paramLabel = "FILE",
            required = true,
            description = "A CSV file of t,id,x,y and optionally z, in seconds and metres.")
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    Path trace;

    @Option(
            names = "--model",
            paramLabel = "NAME",
            description = "The dead reckoning model: static, fpw (the default), rpw, rvw, fvw, fpb, rpb, rvb or fvb.")
    Model model = Model.FPW;

    @Option(
            names = "--threshold",
            paramLabel = "M",
            description = "Send when the extrapolated position is this many metres off. Default: ${DEFAULT-VALUE}.")
    double thresholdM = 0.25;

    @Option(
            names = "--smoother",
            paramLabel = "NAME",
            description = "How the observer smooths updates: snap, linear, quadratic, cubic or blend."
                    + " Default: ${DEFAULT-VALUE}.")
    Smoother smoother = Smoother.DEFAULT;

    @Option(
            names = "--latency",
            paramLabel = "MS",
            converter = DelayOption.class,
            description = "The delay from sender to observer. Default: 0.")
    int latencyMs;

    @Option(
            names = "--jitter",
            paramLabel = "MS",
            converter = DelayOption.class,
            description = "Vary that delay at random by up to this much, up or down. Default: 0.")
    int jitterMs;

    @Option(names = "--report", paramLabel = "FILE.html", description = "Also write a web page with paths and plots.")
    @Nullable
    Path report;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        Optional<ReportFile> page = ReportFile.checked(report, trace);
        LabReport result = replay();
        page.ifPresent(file -> file.write(result.html(String.valueOf(trace.getFileName()))));
        PrintWriter out = spec.commandLine().getOut();
        out.print(json ? result.json().toPrettyString() + System.lineSeparator() : result.text());
        out.flush();
        return 0;
    }

    private LabReport replay() {
        try {
            Setup setup = new Setup(model, thresholdM, smoother, latencyMs, jitterMs);
            return new Lab(TraceReader.read(trace)).run(setup);
        } catch (LabException | TraceException e) {
            throw new BadInput(e);
        }
    }
}
