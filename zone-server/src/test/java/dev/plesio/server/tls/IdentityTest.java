package dev.plesio.server.tls;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityTest {
    @Test
    void certificateIsRefusedOutsideItsTime(@TempDir Path folder) throws Exception {
        TestCa.Pair pair = new TestCa(folder).issue("node", TestCa.LOOPBACK);
        KeyFile certificate = KeyFile.read(pair.certificate());
        KeyFile key = KeyFile.read(pair.key());

        assertThatThrownBy(() -> Identity.read(certificate, key, Instant.now().plus(Duration.ofDays(3))))
                .hasMessageContaining("node.pem expired at 2");
        assertThatThrownBy(() -> Identity.read(certificate, key, Instant.now().minus(Duration.ofDays(1))))
                .hasMessageContaining("node.pem is not valid before 2");
    }
}
