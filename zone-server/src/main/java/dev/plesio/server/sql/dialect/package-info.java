/**
 * Connections to SQLite and PostgreSQL, and all that differs between the two.
 */
@NullMarked
package dev.plesio.server.sql.dialect;

import org.jspecify.annotations.NullMarked;
