/** The interfaces through which a node hears of a rule's faults, and stops one that runs away. */
@NullMarked
package dev.plesio.server.core.rules.supervision;

import org.jspecify.annotations.NullMarked;
