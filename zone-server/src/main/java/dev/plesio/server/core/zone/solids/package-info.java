/**
 * A zone's solid entities: who gets a spot that two want, and the stream that takes them to the gateways. Otherwise they
 * are NPCs like any other. Their boxes are in the zone's {@code SolidIndex}.
 */
@NullMarked
package dev.plesio.server.core.zone.solids;

import org.jspecify.annotations.NullMarked;
