package dev.plesio.bots.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PageTest {
    private static final String MARKUP = "</script><!-- <b>Tom & 100%s</b>";

    private final Plot plot = new Plot(Plot.Kind.LINES, MARKUP, MARKUP, MARKUP)
            .add(MARKUP, new double[] {1, 2}, new double[] {0.123456, Double.NaN});

    private final String html = new Page(MARKUP, MARKUP)
            .verdict(List.of(MARKUP))
            .tiles(List.of(new Page.Tile(MARKUP, MARKUP, MARKUP)))
            .section(MARKUP, MARKUP)
            .facts(Map.of(MARKUP, MARKUP))
            .table(List.of(List.of(MARKUP), List.of(MARKUP)))
            .plots(1, List.of(plot))
            .html();

    @Test
    void textStaysTextWhereverItIsPut() {
        assertThat(html)
                .doesNotContain("<b>", "<!--")
                .contains("<h1>&lt;/script&gt;&lt;!-- &lt;b&gt;Tom &amp; 100%s&lt;/b&gt;</h1>");
    }

    @Test
    void plotReachesTheScriptWithItsNamesAndGaps() throws IOException {
        int start = html.indexOf('{', html.indexOf("application/json"));
        JsonNode data = new ObjectMapper().readTree(html.substring(start, html.indexOf("</script>", start)));

        assertThat(data.at("/series/0/name").asText()).isEqualTo(MARKUP);
        assertThat(data.at("/series/0/y")).hasToString("[0.1235,null]");
    }

    @Test
    void pageHoldsItsLibraryAndMayFetchNothing() {
        assertThat(html)
                .contains("var uPlot=", "The MIT License", "default-src 'none'")
                .doesNotContainPattern("(src|href)=\"(?!data:)|@import|url\\(");
    }
}
