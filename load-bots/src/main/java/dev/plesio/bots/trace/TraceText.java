package dev.plesio.bots.trace;

import dev.plesio.protocol.text.TextDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.UnsupportedCharsetException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.mozilla.universalchardet.ReaderFactory;

/** Turns a file into text of bounded size, with {@code \n} line ends and no byte-order mark. */
final class TraceText {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    private TraceText() {}

    static String read(Path file) throws TraceException {
        String text = textOf(file);
        if (text.indexOf('\0') >= 0) {
            throw new TraceException(
                    file,
                    "this is not text, or is UTF-16 without a byte order mark. If this is a workbook or an archive,"
                            + " save the sheet as CSV, or unpack it.");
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

    private static String textOf(Path file) throws TraceException {
        if (Files.isDirectory(file)) {
            throw new TraceException(file, "this is a folder. Name a CSV file.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            // A pipe has no size to ask for, so the read is bounded as well.
            requireSmall(file, Files.size(file));
            byte[] bytes = in.readNBytes(TraceReader.MAX_FILE_BYTES + 1);
            requireSmall(file, bytes.length);
            // Excel saves CSV in the system's code page. The only text in a trace is its ids, which are mere labels.
            return TextDecoder.readAll(ReaderFactory.createBufferedReader(bytes, WINDOWS_1252));
        } catch (UnsupportedCharsetException e) {
            throw new TraceException(file, "the file seems to be in " + e.getCharsetName() + ". Save it as UTF-8.");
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
}
