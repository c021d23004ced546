package dev.plesio.cli.options;

import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a server's URL, and completes a bare {@code HOST:PORT} in its refusal. */
public final class UrlOption implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
        if (text.matches("[^/\\s]+:\\d+(/|/play)?")) {
            throw new TypeConversionException(
                    "'" + text + "' is not a ws:// address. Did you mean ws://" + text.split("/", 2)[0] + "/play?");
        }
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw new TypeConversionException("'" + text + "' is not a ws:// address. Write ws://HOST:PORT/play.");
        }
    }
}
