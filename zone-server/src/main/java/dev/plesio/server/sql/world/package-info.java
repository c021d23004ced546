/**
 * The tables of what lasts in a world: NPCs, doors, first starts and pins. Each row is found by where it is, so none
 * depends on the size of the zones. Start at {@code WorldTables}.
 */
@NullMarked
package dev.plesio.server.sql.world;

import org.jspecify.annotations.NullMarked;
