/**
 * Runs the requests of {@code core.persistence.store} on SQLite or PostgreSQL.
 * {@link dev.plesio.server.sql.BatchingStore} takes them, {@link dev.plesio.server.sql.WriterQueue} queues them,
 * {@link dev.plesio.server.sql.Batch} runs many in one transaction, and {@link dev.plesio.server.sql.Database} owns the
 * connections. Only this package and those below it contain SQL.
 */
@NullMarked
package dev.plesio.server.sql;

import org.jspecify.annotations.NullMarked;
