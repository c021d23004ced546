package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReportPageTest {
    @Test
    void pageHasEveryRowOfTheTextAndBothDistributions() {
        Report report = new Rig(Worlds.flat(200), Plan.builder().count(5).behaviour(Behaviour.CROWD))
                .ramp()
                .run(5)
                .report()
                .with("ravens", 3);

        String html = report.html();

        assertThat(report.rows())
                .containsKeys("ravens", "latency")
                .allSatisfy((name, value) -> assertThat(html).contains("<th>" + name + "</th><td>" + value + "</td>"));
        assertThat(html).contains("<strong>Passed</strong>", "\"name\":\"latency\"", "\"name\":\"error\"");
    }
}
