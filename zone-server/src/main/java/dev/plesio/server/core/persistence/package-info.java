/**
 * Saves and transactions, as requests that an actor queues for the store. No actor waits for the database.
 */
@NullMarked
package dev.plesio.server.core.persistence;

import org.jspecify.annotations.NullMarked;
