package dev.plesio.protocol.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/**
 * Turns the bytes of a map, settings or key file into text. A file is UTF-8, unless its byte order mark or its
 * XML declaration says otherwise. If those two disagree, it is refused.
 *
 * <p>Bytes that are not valid in that encoding become U+FFFD. Each reader checks the values that it uses with
 * {@link #isDamaged}. So a file in a Windows code page still reads if only its comments have accents, and a name or a
 * password never changes unnoticed.
 */
public final class TextDecoder {
    private TextDecoder() {}

    public static Reader reader(InputStream bytes) throws IOException {
        // The lenient reader would let a stale declaration outrank the byte order mark, and garble the text.
        return XmlStreamReader.builder().setInputStream(bytes).setLenient(false).get();
    }

    public static String decode(byte[] bytes) throws IOException {
        return readAll(reader(new ByteArrayInputStream(bytes)));
    }

    /** The whole text, with {@code \n} line ends, and without the byte order marks that joined files have inside. */
    public static String readAll(Reader text) throws IOException {
        return IOUtils.toString(text)
                .replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    /** Whether some of the bytes of this text were not valid in the file's encoding. */
    public static boolean isDamaged(String text) {
        return text.indexOf('\uFFFD') >= 0;
    }
}
