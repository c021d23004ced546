/**
 * Options that several commands share, and the errors for bad ones.
 */
@NullMarked
package dev.plesio.cli.options;

import org.jspecify.annotations.NullMarked;
