/**
 * Reads and checks what a game defines at start-up: its kinds, routes, rules, maps and metrics. The result is an
 * immutable {@code GameDefinition}.
 */
@NullMarked
package dev.plesio.server.core.rules.definition;

import org.jspecify.annotations.NullMarked;
