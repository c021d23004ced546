/**
 * Stops a node from writing once it has been removed from the cluster, or once the database has lost commits.
 */
@NullMarked
package dev.plesio.server.sql.fencing;

import org.jspecify.annotations.NullMarked;
