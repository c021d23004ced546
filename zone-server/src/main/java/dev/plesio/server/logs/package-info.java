/**
 * The log of a game's faults, and what log lines carry besides their text.
 */
@NullMarked
package dev.plesio.server.logs;

import org.jspecify.annotations.NullMarked;
