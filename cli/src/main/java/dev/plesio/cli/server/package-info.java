/**
 * {@code plesio server}.
 */
@NullMarked
package dev.plesio.cli.server;

import org.jspecify.annotations.NullMarked;
