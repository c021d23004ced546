/**
 * The routes under {@code /api}. A route that concerns the whole cluster queries every node and merges the answers. The
 * component names of the records that routes return are public JSON keys, and must not change.
 */
@NullMarked
package dev.plesio.server.admin.routes;

import org.jspecify.annotations.NullMarked;
