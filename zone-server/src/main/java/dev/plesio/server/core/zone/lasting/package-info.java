/**
 * What outlasts a zone's sleep and a restart: lasting NPCs, doors, first starts and pins. Start at {@code
 * ZonePersistence}.
 *
 * <p>Each NPC has a row, which is found by its position, and written only by its tracker: the zone that its id names.
 * So a zone that starts finds the ids of the NPCs in it ({@code NpcWaker}), and their trackers read the rows and place
 * them ({@code SavedNpcs}). A tracker does this whether or not its own game is running.
 */
@NullMarked
package dev.plesio.server.core.zone.lasting;

import org.jspecify.annotations.NullMarked;
