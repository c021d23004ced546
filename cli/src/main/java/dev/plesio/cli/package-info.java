/** The {@code plesio} command: it reads options, calls the other modules and prints what they return. */
@NullMarked
package dev.plesio.cli;

import org.jspecify.annotations.NullMarked;
