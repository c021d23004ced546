package dev.plesio.cli.newgame;

import dev.plesio.cli.options.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code plesio new}. */
@Command(
        name = "new",
        description = "Creates a game project with a message, a rule, a bot and a test, in a new folder.",
        footer = {"%nExample:", "  plesio new my-game"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class NewCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The folder, which also names the game.")
    Path folder;

    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        GameProject project = new GameProject(Objects.toString(folder.getFileName(), ""));
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadInput(folder + " exists already");
        }
        write(project.files());
        String plesio = quoted(System.getProperty("launcher.path", "plesio"));
        spec.commandLine()
                .getOut()
                .printf("""
                Made %s. To build it, test it and watch bots play it, with a JDK and Maven:

                  %s sdk
                  cd %s
                  mvn -q package
                  %2$s demo --game %s --bots 50 --duration 20s
                """, folder, plesio, quoted(folder.toAbsolutePath().toString()), project.jar());
    }

    private void write(Map<String, String> files) {
        try {
            for (Map.Entry<String, String> file : files.entrySet()) {
                Path path = folder.resolve(file.getKey());
                Files.createDirectories(Objects.requireNonNull(path.getParent()));
                Files.writeString(path, file.getValue());
            }
        } catch (IOException e) {
            throw new BadInput("cannot write to " + folder + ": " + e);
        }
    }

    /** As one word of a POSIX shell. */
    private static String quoted(String text) {
        return text.matches("[\\w./+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
