/**
 * What log lines carry besides their text.
 */
@NullMarked
package dev.plesio.server.logs;

import org.jspecify.annotations.NullMarked;
