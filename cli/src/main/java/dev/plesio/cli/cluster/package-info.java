/**
 * {@code plesio demo} and {@code plesio chaos}, which start a local cluster of their own.
 */
@NullMarked
package dev.plesio.cli.cluster;

import org.jspecify.annotations.NullMarked;
