/**
 * Where an observer draws an entity, given its motions and when each became known. The caller passes the time in, and
 * nothing here knows of a connection.
 *
 * <p>Only {@link dev.plesio.client.smoothing.Smoother} is for games. The rest is shared with the lab, and may change.
 */
@NullMarked
package dev.plesio.client.smoothing;

import org.jspecify.annotations.NullMarked;
