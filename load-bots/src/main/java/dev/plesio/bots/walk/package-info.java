/**
 * Where bots truly go: timed paths, and the behaviours that lay them. Knows the terrain, and nothing of connections.
 */
@NullMarked
package dev.plesio.bots.walk;

import org.jspecify.annotations.NullMarked;
