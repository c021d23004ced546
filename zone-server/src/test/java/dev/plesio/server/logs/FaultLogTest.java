package dev.plesio.server.logs;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class FaultLogTest {
    @Test
    void overrunIsLoggedOnceItRepeatsOrAtOnceIfItIsLong() {
        Logger logger = (Logger) LoggerFactory.getLogger(FaultLog.class);
        Level usual = logger.getLevel();
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        logger.addAppender(lines);
        logger.setLevel(Level.WARN);
        FaultLog log = new FaultLog();
        try {
            log.overran("onJoin", 500);
            for (int i = 0; i < 7; i++) {
                log.overran("Strike", 60);
            }
        } finally {
            logger.detachAppender(lines);
            logger.setLevel(usual);
        }

        assertThat(lines.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .containsExactly(
                        "The rule for onJoin took 500 ms, which is over a tick (1 so far)",
                        "The rule for Strike took 60 ms, which is over a tick (4 so far)");
    }
}
