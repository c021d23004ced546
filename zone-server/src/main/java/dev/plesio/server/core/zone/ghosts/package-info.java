/**
 * Ghosts: read-only copies of the entities near a zone border, which let rules see into the neighbouring zones. They
 * travel with the neighbours' terrain patches, over replication streams. This package reads a zone's own entities, and
 * writes ghosts into its {@code EntityIndex}.
 */
@NullMarked
package dev.plesio.server.core.zone.ghosts;

import org.jspecify.annotations.NullMarked;
