package dev.plesio.bots.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Turns a file into text of bounded size, with {@code \n} line ends and no byte-order mark. */
final class TraceText {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    private TraceText() {}

    static String read(Path file) throws TraceException {
        String text = decode(file, bytesOf(file)).replace("\r\n", "\n").replace('\r', '\n');
        if (text.indexOf('\0') >= 0) {
            throw new TraceException(file, "this is not UTF-8, UTF-16 or Windows-1252 text. Save it as CSV in UTF-8.");
        }
        int line = 1;
        for (int start = 0; start < text.length(); line++) {
            int end = endOfLine(text, start);
            if (end - start > TraceReader.MAX_LINE_CHARS) {
                throw new TraceException(
                        file,
                        line,
                        "the line is over " + TraceReader.MAX_LINE_CHARS + " characters. Remove unused columns.");
            }
            start = end + 1;
        }
        return text;
    }

    static int endOfLine(String text, int start) {
        int end = text.indexOf('\n', start);
        return end < 0 ? text.length() : end;
    }

    /** Removes padding, including the no-break and zero-width spaces that come with pasted text. */
    static String unpad(String cell) {
        return cell.replace('\u00a0', ' ')
                .replace('\u202f', ' ')
                .replace("\u200b", "")
                .strip();
    }

    private static byte[] bytesOf(Path file) throws TraceException {
        if (Files.isDirectory(file)) {
            throw new TraceException(file, "this is a folder. Name a CSV file.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            // A pipe has no size to ask for, so the read is bounded as well.
            requireSmall(file, Files.size(file));
            byte[] bytes = in.readNBytes(TraceReader.MAX_FILE_BYTES + 1);
            requireSmall(file, bytes.length);
            return bytes;
        } catch (NoSuchFileException e) {
            throw new TraceException(file, "there is no such file. Check the path.");
        } catch (AccessDeniedException e) {
            throw new TraceException(file, "the file may not be read. Check its permissions.");
        } catch (IOException e) {
            throw new TraceException(file, "the file cannot be read: " + e.getMessage());
        }
    }

    private static void requireSmall(Path file, long bytes) throws TraceException {
        if (bytes > TraceReader.MAX_FILE_BYTES) {
            throw new TraceException(
                    file, "the file is over " + (TraceReader.MAX_FILE_BYTES >> 20) + " MiB. Use a shorter trace.");
        }
    }

    private static String decode(Path file, byte[] bytes) throws TraceException {
        String start = new String(bytes, 0, Math.min(4, bytes.length), ISO_8859_1);
        if (start.equals("PK\3\4") || start.equals("\u00d0\u00cf\u0011\u00e0") || start.startsWith("\u001f\u008b")) {
            throw new TraceException(file, "this is a workbook or an archive. Save the sheet as CSV, or unpack it.");
        }
        // Marks are dropped anywhere, because files that were joined have one at each seam.
        String text = new String(bytes, charsetOf(start, bytes)).replace("\ufeff", "");
        int damage = text.indexOf('\ufffd');
        if (damage >= 0) {
            long line = text.substring(0, damage + 1).lines().count();
            throw new TraceException(file, line, "a character is damaged. Retype it, and save the file as UTF-8.");
        }
        return text;
    }

    private static Charset charsetOf(String start, byte[] bytes) {
        if (start.startsWith("\u00ff\u00fe") || start.indexOf('\0') == 1) {
            return UTF_16LE;
        }
        if (start.startsWith("\u00fe\u00ff") || start.indexOf('\0') == 0) {
            return UTF_16BE;
        }
        return start.startsWith("\u00ef\u00bb\u00bf") || isUtf8(bytes) ? UTF_8 : WINDOWS_1252;
    }

    private static boolean isUtf8(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer discarded = CharBuffer.allocate(8192);
        CoderResult result;
        do {
            result = decoder.decode(in, discarded.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }
}
