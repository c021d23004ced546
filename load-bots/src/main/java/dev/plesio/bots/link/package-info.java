/**
 * Decorators of a bot's sockets, which delay, lose or count what passes. Each belongs to that bot's thread.
 */
@NullMarked
package dev.plesio.bots.link;

import org.jspecify.annotations.NullMarked;
