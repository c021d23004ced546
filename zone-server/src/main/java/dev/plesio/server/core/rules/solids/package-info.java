/**
 * What blocks besides the map, as rules see it: the boxes of solid kinds, the index of those that a zone knows, and a
 * zone's list of doors. Plain data, which sends no messages.
 */
@NullMarked
package dev.plesio.server.core.rules.solids;

import org.jspecify.annotations.NullMarked;
