/**
 * Zones, players, groups and channels as plain state machines, and the messages between them. Nothing here imports
 * Pekko or Netty, starts a thread or reads a clock: time is an argument, and every effect is a call on {@link
 * dev.plesio.server.world.Post}. Any message may be lost, late or doubled.
 *
 * <p>Start at {@code Zone}, {@code Player}, {@code Group} or {@code Channel}. To follow one thing through:
 *
 * <ul>
 *   <li>a move: {@code Player}, {@code Keeper}, {@code Steward}, {@code Judge}, {@code Residents}, {@code Broadcast}
 *   <li>a hand-off: {@code Residents}, {@code Departed}, the next {@code Zone}, {@code Keeper}
 *   <li>a login: {@code Logins}, {@code Tenure}, {@code Dossier}, {@code Arrivals}
 *   <li>a transaction: {@code Courier}, {@code Archive}, {@code Teller}, {@code Receipts}
 *   <li>a change of node: {@code Mover} and {@code Luggage}; after a crash, {@code Keeper} and {@code Tenure}
 * </ul>
 */
@NullMarked
package dev.plesio.server.world;

import org.jspecify.annotations.NullMarked;
