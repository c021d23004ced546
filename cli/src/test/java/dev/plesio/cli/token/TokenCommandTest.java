package dev.plesio.cli.token;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenCommandTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void tokenHoldsTheAccountTheClaimsAndTheExpiry() throws IOException {
        long before = Instant.now().getEpochSecond();

        assertThat(token("--valid-for=10m --claim=role=admin --claim=level=3 --json"))
                .isZero();

        JsonNode printed = JSON.readTree(out.toString());
        JsonNode claims = JSON.readTree(
                Base64.getUrlDecoder().decode(printed.get("token").asText().split("\\.", -1)[1]));
        long expiry = Instant.parse(printed.get("expires_at").asText()).getEpochSecond();
        assertThat(expiry - 600).isBetween(before, Instant.now().getEpochSecond());
        assertThat(claims).isEqualTo(JSON.readTree("""
                {"sub": "ann", "aud": "plesio", "exp": %d, "role": "admin", "level": 3}""".formatted(expiry)));
    }

    @ParameterizedTest
    @CsvSource({
        "--set=login.key=,there is no key to sign with",
        "--set=login.key=hunter2,at least 32 bytes",
        "--claim=exp=1,comes from --valid-for",
        "--valid-for=500ms,--valid-for must be"
    })
    void badInputIsNamedAndNoKeyIsShown(String option, String cause) {
        assertThat(token(option)).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString()).contains(cause).doesNotContain("hunter2", "kkkk");
        assertThat(out.toString()).isEmpty();
    }

    private int token(String options) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(("token ann --set=login.key=" + "k".repeat(32) + " " + options).split(" ", -1));
    }
}
