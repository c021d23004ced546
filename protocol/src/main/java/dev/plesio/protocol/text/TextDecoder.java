package dev.plesio.protocol.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.XmlStreamReader;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * Turns the bytes of a map, settings, key or trace file into text. A file is UTF-8, unless its byte order mark or its
 * XML declaration says otherwise.
 *
 * <p>Bytes that are not valid in that encoding become U+FFFD. Each reader checks the values that it uses with
 * {@link #isDamaged}. So a file in a Windows code page still reads if only its comments have accents, and a name or a
 * password never changes unnoticed.
 */
public final class TextDecoder {
    private TextDecoder() {}

    public static Reader reader(InputStream bytes) throws IOException {
        return reader(bytes, "UTF-8");
    }

    /** The whole text, with {@code \n} line ends, and without the byte order marks that joined files have inside. */
    public static String decode(byte[] bytes) throws IOException {
        return decode(bytes, "UTF-8");
    }

    /**
     * The same for a file in any code page, such as a spreadsheet's CSV. The guess is sometimes wrong, so use this only
     * where a wrong letter does no harm.
     */
    public static String decodeGuessingCodePage(byte[] bytes) throws IOException {
        String guess = UniversalDetector.detectCharset(new ByteArrayInputStream(bytes));
        return decode(bytes, Objects.requireNonNullElse(guess, "windows-1252"));
    }

    /** Whether some of the bytes of this text were not valid in the file's encoding. */
    public static boolean isDamaged(String text) {
        return text.indexOf('\uFFFD') >= 0;
    }

    private static String decode(byte[] bytes, String defaultCharset) throws IOException {
        return IOUtils.toString(reader(new ByteArrayInputStream(bytes), defaultCharset))
                .replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    private static Reader reader(InputStream bytes, String defaultCharset) throws IOException {
        if (!Charset.isSupported(defaultCharset)) {
            throw new UnsupportedEncodingException("it seems to be in " + defaultCharset + ". Save it as UTF-8");
        }
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        // The mark outranks the declaration, which editors leave as it was when they convert a file.
        return in.hasBOM()
                ? new InputStreamReader(in, in.getBOMCharsetName())
                : XmlStreamReader.builder()
                        .setInputStream(in)
                        .setCharset(defaultCharset)
                        .get();
    }
}
