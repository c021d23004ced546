/**
 * The API for writing a game. Start at {@link dev.plesio.game.Game}, which registers rules in
 * {@link dev.plesio.game.Rules}.
 *
 * <p>A rule is a callback that runs for one entity or group. It changes only that one, reads the entities nearby, and
 * sends messages to the rest. It never deals with actors, nodes or zone borders. Zones run in parallel, so rules must
 * not block or share mutable data. This package depends only on protobuf and Plesio's protocol module.
 *
 * <p>A game implements only the functional interfaces. The server implements the others, and later releases may add
 * methods to them. Records may gain components, so only read those that the server hands you. Enums and sealed
 * interfaces may grow too, so give each switch a default.
 */
@NullMarked
package dev.plesio.game;

import org.jspecify.annotations.NullMarked;
