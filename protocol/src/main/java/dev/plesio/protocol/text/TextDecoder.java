package dev.plesio.protocol.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Turns the bytes of a map, settings or key file into text. A file is UTF-8, unless its byte order mark says UTF-16. An
 * XML declaration is ignored, because editors leave it as it was when they convert a file.
 *
 * <p>Bytes that are not valid in that encoding become U+FFFD. Each reader checks the values that it uses with
 * {@link #isDamaged}. So a file in a Windows code page still reads if only its comments have accents, and a name or a
 * password never changes unnoticed.
 */
public final class TextDecoder {
    private TextDecoder() {}

    public static Reader reader(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new InputStreamReader(in, Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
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
