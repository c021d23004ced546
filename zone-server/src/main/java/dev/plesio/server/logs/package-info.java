/** Logs the failures of a game's rules, and attaches the character concerned to a log line. It writes only to SLF4J. */
@NullMarked
package dev.plesio.server.logs;

import org.jspecify.annotations.NullMarked;
