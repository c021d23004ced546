package dev.plesio.server.settings.network;

import static dev.plesio.server.tls.TestCa.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.SettingsTest;
import dev.plesio.server.tls.TestCa;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading a cluster's files includes a handshake with them, so those that are taken do work. */
class TlsSettingsTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void makeFiles() throws IOException {
        TestCa ca = new TestCa(folder);
        ca.issue("node", LOOPBACK);
        ca.issue("rsa", "rsa:2048", LOOPBACK, "ca");
        ca.issue("ed", "ed25519", LOOPBACK, "ca");
        ca.issue("far", "subjectAltName=IP:192.0.2.1");
        ca.issue("web", LOOPBACK + " -addext extendedKeyUsage=serverAuth");
        ca.issue("middle", "basicConstraints=critical,CA:true");
        ca.issue("leaf", "ed25519", LOOPBACK, "middle");
        ca.openssl("pkey -in rsa.key -traditional -out rsa-old.key");
        ca.openssl("pkey -in node.key -traditional -out ec-old.key");
        ca.openssl("pkey -in node.key -aes256 -passout pass:secret -out locked.key");
        ca.openssl("x509 -in node.pem -text -out explained.pem");
        ca.openssl("x509 -in node.pem -outform der -out node.der");
        new TestCa(folder.resolve("other"));
        save("chain.pem", text("leaf.pem") + text("middle.pem"));
        save("backwards.pem", text("middle.pem") + text("leaf.pem"));
        save("both.pem", text("node.key") + text("node.pem"));
        save("windows.pem", Character.toString(0xFEFF) + (text("node.pem") + text("node.key")).replace("\n", "\r\n"));
        save("pasted.pem", text("both.pem").indent(4).stripTrailing());
        save("two-roots.pem", text("other/ca.pem") + text("ca.pem"));
        save("damaged.pem", text("node.pem").replaceFirst("\n.{64}\n", "\n"));
        save("empty.pem", "");
        Files.writeString(
                folder.resolve("powershell.pem"),
                Character.toString(0xFEFF) + text("both.pem"),
                StandardCharsets.UTF_16LE);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            node.pem,       node.key,       ca.pem
            node.pem,       ec-old.key,     ca.pem
            rsa.pem,        rsa.key,        ca.pem
            rsa.pem,        rsa-old.key,    ca.pem
            ed.pem,         ed.key,         ca.pem
            chain.pem,      leaf.key,       ca.pem
            both.pem,       both.pem,       ca.pem
            windows.pem,    windows.pem,    ca.pem
            powershell.pem, powershell.pem, ca.pem
            pasted.pem,     pasted.pem,     ca.pem
            explained.pem,  node.key,       two-roots.pem
            """)
    void filesAsPeopleSaveThemAreAccepted(String certificate, String key, String ca) throws SettingsException {
        assertThat(read(certificate, key, ca).tls().cluster()).isPresent();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            missing.pem   | node.key   | ca.pem       | certificate | does not exist
            other         | node.key   | ca.pem       | certificate | is a folder
            empty.pem     | node.key   | ca.pem       | certificate | holds no certificate in PEM
            node.der      | node.key   | ca.pem       | certificate | holds no certificate in PEM
            node.key      | node.pem   | ca.pem       | certificate | holds no certificate in PEM
            damaged.pem   | node.key   | ca.pem       | certificate | has a damaged CERTIFICATE
            node.pem      | ca.pem     | ca.pem       | key         | holds no private key
            node.pem      | locked.key | ca.pem       | key         | has a passphrase
            node.pem      | far.key    | ca.pem       | key         | is not the key of the first certificate
            node.pem      | rsa.key    | ca.pem       | key         | is not the key of the first certificate
            backwards.pem | leaf.key   | ca.pem       | key         | own certificate comes first
            node.pem      | node.key   | empty.pem    | ca          | holds no certificate in PEM
            node.pem      | node.key   | other/ca.pem | certificate | It must be signed by
            leaf.pem      | leaf.key   | ca.pem       | certificate | It must be signed by
            far.pem       | far.key    | ca.pem       | certificate | name 127.0.0.1 in its subjectAltName
            web.pem       | web.key    | ca.pem       | certificate | allow both serverAuth and clientAuth
            """)
    void invalidFileIsRefusedWithItsSettingAndTheCause(
            String certificate, String key, String ca, String culprit, String cause) {
        assertThatThrownBy(() -> read(certificate, key, ca))
                .isInstanceOf(SettingsException.class)
                .hasMessageStartingWith("cluster.tls." + culprit + ": " + folder)
                .hasMessageContaining(cause);
    }

    @Test
    void halfOfTheSettingsNeverMeansNoTls() {
        assertThatThrownBy(() -> SettingsTest.read("gateway.tls.certificate=node.pem"))
                .hasMessage("gateway.tls.certificate is set, so set gateway.tls.key too");
        assertThatThrownBy(() -> SettingsTest.read("cluster.tls.ca=ca.pem"))
                .hasMessage("cluster.tls.ca is set, so set cluster.tls.certificate and cluster.tls.key too");
    }

    @Test
    void keyInPlaceOfItsPathIsRefusedAndNotRepeated() throws IOException {
        String key = text("node.key");

        assertThatThrownBy(() -> SettingsTest.read("gateway.tls.certificate=node.pem", "gateway.tls.key=" + key))
                .hasMessage("gateway.tls.key must be the path of a file, and not its contents");
    }

    @Test
    void mutualTlsGuardsAClusterPortBeyondLoopback() throws SettingsException {
        Settings settings =
                read("far.pem", "far.key", "ca.pem", "cluster.host=192.0.2.1", "store.url=jdbc:postgresql:plesio");

        assertThat(settings.tls().cluster()).isPresent();
    }

    @Test
    void pathsAreRelativeToTheSettingsFile() throws IOException, SettingsException {
        save("node.conf", "plesio { world.size = 64, gateway.tls { certificate = node.pem, key = node.key } }");

        assertThat(Settings.read(folder.resolve("node.conf"), List.of()).tls().gateway())
                .isPresent();
    }

    private static Settings read(String certificate, String key, String ca, String... more) throws SettingsException {
        Stream<String> files = Stream.of(
                "cluster.tls.certificate=" + folder.resolve(certificate),
                "cluster.tls.key=" + folder.resolve(key),
                "cluster.tls.ca=" + folder.resolve(ca));
        return SettingsTest.read(Stream.concat(files, Stream.of(more)).toArray(String[]::new));
    }

    private static String text(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    private static void save(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }
}
