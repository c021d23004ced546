/**
 * Carries out the requests of {@code store}, on SQLite or PostgreSQL. {@link dev.plesio.server.sql.Database} blocks, and
 * {@link dev.plesio.server.sql.BatchingStore} puts a queue and threads before it. No other package speaks SQL.
 */
@NullMarked
package dev.plesio.server.sql;

import org.jspecify.annotations.NullMarked;
