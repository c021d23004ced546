/**
 * The table of saves, and the final saves that wait while the database is unavailable.
 */
@NullMarked
package dev.plesio.server.sql.saves;

import org.jspecify.annotations.NullMarked;
