package dev.plesio.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            bench meadow                      | WORKLOAD must be one of field, crowd, scale, join, game, floor, not 'meadow'
            bench field --players 10,many     | --players must be a whole number, not 'many'
            bench field --players 99999999999 | --players 99999999999 is out of range
            bench field crowd                 | 'crowd' is one argument too many
            bench field --duration soon       | Invalid value for option '--duration': 'soon' is not a duration
            bench field --pear                | Unknown option: '--pear'
            lab --threshold wide              | --threshold must be a number, not 'wide'
            serve --port=0 --json             | there is no command 'serve'
            """)
    void badCommandLineIsRefusedInPlainWords(String words, String message) {
        StringWriter err = new StringWriter();

        int status = Main.commandLine().setErr(new PrintWriter(err, true)).execute(words.split(" ", -1));

        assertThat(status).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString()).startsWith("plesio: " + message);
    }
}
