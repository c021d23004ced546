/**
 * Saves and transactions, as requests that an actor queues for the store. Start at {@code SaveWriter}. No actor waits
 * for the database, and nothing here knows SQL.
 */
@NullMarked
package dev.plesio.server.core.persistence;

import org.jspecify.annotations.NullMarked;
