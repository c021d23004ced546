package dev.plesio.protocol.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextDecoderTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void byteOrderMarkOutranksAnXmlDeclaration(String charset) throws IOException {
        String text = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><a>Zoë 太郎</a>";

        assertThat(TextDecoder.decode(("\uFEFF" + text).getBytes(charset))).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "Zoë", "<a>Zoë</a>", "<?xml version=\"1.0\" encoding=\"utf-16\"?><a>Zoë</a>"})
    void fileWithNoMarkIsUtf8(String text) throws IOException {
        String decoded = TextDecoder.decode(text.getBytes(UTF_8));

        assertThat(decoded).isEqualTo(text);
        assertThat(TextDecoder.isDamaged(decoded)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, Zoë", "windows-1250, Łukasz", "windows-1251, Иван", "Shift_JIS, 太郎"})
    void codePageIsNeverGuessed(String charset, String name) throws IOException {
        assertThat(TextDecoder.decode((name + "\r\nplain").getBytes(charset)))
                .matches(TextDecoder::isDamaged)
                .endsWith("\nplain");
    }
}
