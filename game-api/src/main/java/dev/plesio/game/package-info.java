/**
 * What a game is written against. A rule runs on the thread of its entity's zone, and never sees an actor, a node or
 * a border. Zones run at the same time, so rules must share nothing that changes.
 */
@NullMarked
package dev.plesio.game;

import org.jspecify.annotations.NullMarked;
