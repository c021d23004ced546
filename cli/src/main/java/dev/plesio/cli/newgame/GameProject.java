package dev.plesio.cli.newgame;

import dev.plesio.cli.Resources;
import dev.plesio.cli.options.BadInput;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.SourceVersion;

/** The files of a new game: those of {@code examples/starter}, under the game's own name. */
final class GameProject {
    private static final int MAX_NAME = 48;
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9]*(?:[-_ ][A-Za-z0-9]+)*");
    private static final Pattern PLACEHOLDER = Pattern.compile("target/starter\\.jar|[Ss]tarter");
    private static final String POM = "pom.xml";

    private static final List<String> FILES = List.of(
            POM,
            "README.md",
            "src/main/protobuf/starter/v1/messages.proto",
            "src/main/java/starter/Starter.java",
            "src/main/java/starter/StarterBot.java",
            "src/main/resources/META-INF/services/dev.plesio.game.Game",
            "src/main/resources/META-INF/services/dev.plesio.client.bot.BotScript",
            "src/test/java/starter/StarterTest.java");

    /** Names that a game cannot have: well-known packages, names that protoc generates, and the word for no game. */
    private static final Set<String> RESERVED = Set.of(
            "java",
            "javax",
            "com",
            "dev",
            "org",
            "google",
            "plesio",
            "messages",
            "builder",
            "object",
            "string",
            "none");

    private final String artifact;
    private final String type;

    GameProject(String name) {
        if (name.length() > MAX_NAME || !NAME.matcher(name).matches()) {
            throw new BadInput("a game's name starts with a letter, and has at most " + MAX_NAME
                    + " of A-Z, a-z and 0-9, with single dashes, underscores or spaces between words, unlike '" + name
                    + "'");
        }
        String[] words = name.split("[-_ ]", -1);
        String plain = Arrays.stream(words)
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining());
        artifact = lower(String.join("-", words));
        type = clashes(plain) ? plain + "Game" : plain;
    }

    /** The path of the built jar, relative to the project's folder. */
    String jar() {
        return "target/" + artifact + ".jar";
    }

    /** Each file's content, by its path. */
    Map<String, String> files() {
        Map<String, String> files = new LinkedHashMap<>();
        for (String file : FILES) {
            String text = template(file);
            files.put(renamed(file), file.equals(POM) ? text.replace("starter", artifact) : renamed(text));
        }
        files.put(".gitignore", "target/\nplesio-data/\n");
        return files;
    }

    private String renamed(String text) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> switch (found.group()) {
            case "Starter" -> type;
            case "starter" -> lower(type);
            default -> jar();
        });
    }

    private static boolean clashes(String type) {
        Pattern word = Pattern.compile("\\b" + type + "(?:OrBuilder)?\\b");
        return SourceVersion.isKeyword(lower(type))
                || RESERVED.contains(lower(type))
                || FILES.stream()
                        .filter(file -> file.endsWith(".java"))
                        .anyMatch(file -> word.matcher(template(file).replace("Starter", " "))
                                .find());
    }

    private static String template(String file) {
        return Resources.text("starter/" + file);
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
