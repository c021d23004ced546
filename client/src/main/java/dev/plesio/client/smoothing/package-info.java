/**
 * Smoothing of remote entities: where to draw one, given its motions and when each arrived. The caller passes the time
 * in, and nothing here knows about connections.
 *
 * <p>Only {@link dev.plesio.client.smoothing.Smoother} is part of the API. The rest is shared with {@code plesio lab},
 * and may change.
 */
@NullMarked
package dev.plesio.client.smoothing;

import org.jspecify.annotations.NullMarked;
