package dev.plesio.cli.bots;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    @Test
    void terminalHasOneLineThatIsRewrittenAndThenErased() {
        assertThat(shown(true)).isEqualTo("\r\033[Kone\r\033[Ktwo\r\033[K");
    }

    @Test
    void logGetsPlainLines() {
        assertThat(shown(false).lines()).containsExactly("one", "two");
    }

    private static String shown(boolean terminal) {
        StringWriter text = new StringWriter();
        try (ProgressLine line = new ProgressLine(new PrintWriter(text), terminal)) {
            line.show("one");
            line.show("two");
        }
        return text.toString();
    }
}
