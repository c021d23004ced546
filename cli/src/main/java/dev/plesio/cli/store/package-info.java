/**
 * {@code plesio store} and its subcommands.
 */
@NullMarked
package dev.plesio.cli.store;

import org.jspecify.annotations.NullMarked;
