package dev.plesio.bots.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LoadGeneratorTest {
    @Test
    void refusedLoginLeavesNoPlayerBehind() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Load load = new LoadGenerator(
                        new LoadSpec(1, 60, 0, 0),
                        new SilentDriver(URI.create("ws://127.0.0.1:" + server.getLocalPort() + "/")))) {
            assertThat(load.admit(1, 1, Duration.ZERO)).isFalse();
            server.accept().close();

            assertThat(load.logOutAll()).isTrue();
        }
    }
}
