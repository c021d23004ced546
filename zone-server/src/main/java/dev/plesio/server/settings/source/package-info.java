/**
 * Collects raw settings from the file, the environment and the command line, and reads them as typed values.
 */
@NullMarked
package dev.plesio.server.settings.source;

import org.jspecify.annotations.NullMarked;
