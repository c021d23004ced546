/**
 * Decodes the text files that users write, for the server and the bots. It opens no file itself.
 *
 * <p>This is not public API. It needs Commons IO, and juniversalchardet to guess a code page. This module leaves both
 * optional, so that games and clients do not depend on them.
 */
@NullMarked
package dev.plesio.protocol.text;

import org.jspecify.annotations.NullMarked;
