/**
 * {@code plesio token}.
 */
@NullMarked
package dev.plesio.cli.token;

import org.jspecify.annotations.NullMarked;
