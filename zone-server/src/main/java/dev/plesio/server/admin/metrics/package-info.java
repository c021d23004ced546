/**
 * The Prometheus endpoint, and the help texts of its metrics.
 */
@NullMarked
package dev.plesio.server.admin.metrics;

import org.jspecify.annotations.NullMarked;
