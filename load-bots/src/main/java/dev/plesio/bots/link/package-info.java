/** Decorators of a bot's sockets, which delay, drop or count packets. Each runs on its bot's thread. */
@NullMarked
package dev.plesio.bots.link;

import org.jspecify.annotations.NullMarked;
