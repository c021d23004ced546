package dev.plesio.server.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFileTest {
    @TempDir
    static Path folder;

    private static PublicKey expected;

    @BeforeAll
    static void makeFiles() throws Exception {
        TestCa ca = new TestCa(folder);
        TestCa.Pair pair = ca.issue("rsa", "rsa:2048", TestCa.LOOPBACK, "ca");
        ca.openssl("rsa -in rsa.key -pubout -out public.pem");
        ca.openssl("rsa -in rsa.key -RSAPublicKey_out -out public-old.pem");
        expected = KeyFile.read(pair.certificate()).requireCertificates().get(0).getPublicKey();
    }

    @Test
    void publicKeyReadsInEveryPemForm() throws Exception {
        for (String name : List.of("public.pem", "public-old.pem", "rsa.pem")) {
            assertThat(save(text(name)).publicKeys()).as(name).containsExactly(expected);
        }
    }

    @Test
    void blocksThatLostTheirLineEndsAreAllRead() throws Exception {
        String joined = text("public.pem").strip() + text("public-old.pem").replace('\n', ' ');

        assertThat(save(joined).publicKeys()).containsExactly(expected, expected);
    }

    @Test
    void commentsAndUnknownBlocksAreSkipped() throws Exception {
        String others = "Clé de Zoë\n-----BEGIN DH PARAMETERS-----\nAAAA\n-----END DH PARAMETERS-----\n";

        assertThat(save(others + text("public.pem")).publicKeys()).containsExactly(expected);
    }

    @Test
    void damagedBlockIsNamed() throws Exception {
        String key = text("rsa.key");
        for (String damaged : List.of(
                key.replaceFirst("\n.{64}\n", "\n"), key.replaceFirst("\n.", "\n!"), key.replaceAll("\n[^-]+", "\n"))) {
            assertThatThrownBy(() -> save(damaged).requirePrivateKey())
                    .hasMessageEndingWith("has a damaged PRIVATE KEY");
        }
    }

    private static String text(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    private static KeyFile save(String text) throws IOException, KeyFileException {
        return KeyFile.read(Files.writeString(folder.resolve("saved.pem"), text, Charset.forName("windows-1252")));
    }
}
