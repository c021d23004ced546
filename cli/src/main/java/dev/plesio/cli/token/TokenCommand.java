package dev.plesio.cli.token;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.DurationOption;
import dev.plesio.cli.options.SettingsOptions;
import dev.plesio.server.settings.LoginSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code plesio token}. */
@Command(
        name = "token",
        description = "Signs a login token with login.key, as the game's account service would.",
        sortOptions = false,
        footer = {
            "%nExample, with the server's key in PLESIO_LOGIN_KEY:",
            "  plesio token ann --valid-for 24h --claim role=admin"
        })
public final class TokenCommand implements Callable<Integer> {

    private static final Duration MAX_VALIDITY = Duration.ofDays(3_650);

    /** The claims that {@code --claim} may not set, and the argument or setting that sets each. */
    private static final Map<String, String> RESERVED_CLAIMS =
            Map.of("sub", "ACCOUNT", "exp", "--valid-for", "aud", "login.audience", "iss", "login.issuer");

    @Parameters(paramLabel = "ACCOUNT", description = "The account that the token is for, which becomes its subject.")
    String account = "";

    @Option(
            names = "--valid-for",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "How long it can be used to log in, such as 5m or 24h. Default: 1h.")
    Duration validFor = Duration.ofHours(1);

    @Option(
            names = "--claim",
            paramLabel = "NAME=VALUE",
            description =
                    "An extra claim for the game's login rule. The value is JSON if it parses, and otherwise text."
                            + " It can be repeated.")
    Map<String, String> claims = new LinkedHashMap<>();

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Option(names = "--json", description = "Print the token and its expiry as one JSON object.")
    boolean json;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        if (validFor.toSeconds() < 1 || validFor.compareTo(MAX_VALIDITY) > 0) {
            throw new BadInput("--valid-for must be from 1s to " + MAX_VALIDITY.toHours() + "h");
        }
        Instant expiry = Instant.now().plus(validFor).truncatedTo(ChronoUnit.SECONDS);
        Map<String, Object> more = extraClaims();
        String token = LoginSettings.sign(settings.values(settings.assignments), account, expiry, more);
        spec.commandLine()
                .getOut()
                .println(
                        json
                                ? JsonNodeFactory.instance
                                        .objectNode()
                                        .put("token", token)
                                        .put("expires_at", expiry.toString())
                                        .toString()
                                : token);
        return 0;
    }

    private Map<String, Object> extraClaims() {
        Map<String, Object> more = new LinkedHashMap<>();
        claims.forEach((name, value) -> {
            if (RESERVED_CLAIMS.containsKey(name)) {
                throw new BadInput(
                        "the claim " + name + " comes from " + RESERVED_CLAIMS.get(name) + ", and not from --claim");
            }
            more.put(name, valueOf(value));
        });
        return more;
    }

    private static Object valueOf(String text) {
        try {
            // Not a constant: every command loads this class, and the first mapper takes a tenth of a second.
            ObjectMapper mapper = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
            return Objects.requireNonNullElse(mapper.readValue(text, Object.class), text);
        } catch (JsonProcessingException notJson) {
            return text;
        }
    }
}
