/**
 * {@code plesio map}.
 */
@NullMarked
package dev.plesio.cli.map;

import org.jspecify.annotations.NullMarked;
