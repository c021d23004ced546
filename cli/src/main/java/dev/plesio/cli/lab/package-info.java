/**
 * {@code plesio lab}.
 */
@NullMarked
package dev.plesio.cli.lab;

import org.jspecify.annotations.NullMarked;
