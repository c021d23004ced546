/**
 * Where an observer draws an entity, given its motions and when each became known. The caller passes the time in, and
 * nothing here knows of a connection.
 */
@NullMarked
package dev.plesio.client.smoothing;

import org.jspecify.annotations.NullMarked;
