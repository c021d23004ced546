/**
 * The routes under {@code /api}. One that concerns the whole cluster asks every node and merges the answers.
 */
@NullMarked
package dev.plesio.server.admin.routes;

import org.jspecify.annotations.NullMarked;
