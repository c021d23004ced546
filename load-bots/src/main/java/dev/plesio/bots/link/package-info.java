/**
 * Decorators of a transport, which delay its frames or count them. Each belongs to the thread of its socket.
 */
@NullMarked
package dev.plesio.bots.link;

import org.jspecify.annotations.NullMarked;
