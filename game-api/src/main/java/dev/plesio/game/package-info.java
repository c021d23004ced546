/**
 * What a game is written against. A rule runs on the thread of its entity's zone, and never sees an actor, a node or
 * a border. Zones run at the same time, so rules must share nothing that changes.
 *
 * <p>A game implements only the functional interfaces; the others are the server's, and may gain methods. It reads the
 * records that it is handed, which may gain components. Enums, and the subtypes of a sealed interface, may grow too, so
 * give a switch a default.
 */
@NullMarked
package dev.plesio.game;

import org.jspecify.annotations.NullMarked;
