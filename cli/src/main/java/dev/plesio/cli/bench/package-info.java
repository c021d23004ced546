/**
 * {@code plesio bench}.
 */
@NullMarked
package dev.plesio.cli.bench;

import org.jspecify.annotations.NullMarked;
