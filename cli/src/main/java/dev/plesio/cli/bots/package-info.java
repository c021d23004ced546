/**
 * {@code plesio bots}, and the options and output of every command that runs bots.
 */
@NullMarked
package dev.plesio.cli.bots;

import org.jspecify.annotations.NullMarked;
