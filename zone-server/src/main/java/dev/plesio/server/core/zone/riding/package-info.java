/**
 * Keeps riders with their carriers. Each stays an entity of its own, with its own tracker and hand-offs, and all of one
 * ride have the same motion: the carrier's, or else its driver's. A rider adds the offset of its seat. Start at {@code
 * Rides}.
 *
 * <p>It changes entities only through {@code OwnedEntities}, and reaches those of other zones by way of their trackers.
 */
@NullMarked
package dev.plesio.server.core.zone.riding;

import org.jspecify.annotations.NullMarked;
