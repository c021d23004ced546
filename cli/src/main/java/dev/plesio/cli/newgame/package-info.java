/**
 * {@code plesio new}.
 */
@NullMarked
package dev.plesio.cli.newgame;

import org.jspecify.annotations.NullMarked;
