/**
 * Decodes the text files that users write, for the server, the client and the bots. It opens no file itself. It also
 * tells which characters are invisible.
 *
 * <p>This is not public API. Decoding needs Commons IO, which this module leaves optional, so that games do not depend on it.
 */
@NullMarked
package dev.plesio.protocol.text;

import org.jspecify.annotations.NullMarked;
