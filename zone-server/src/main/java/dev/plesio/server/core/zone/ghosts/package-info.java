/**
 * Ghosts: read-only copies of entities near a zone border, which let rules see into the neighbouring zones.
 */
@NullMarked
package dev.plesio.server.core.zone.ghosts;

import org.jspecify.annotations.NullMarked;
