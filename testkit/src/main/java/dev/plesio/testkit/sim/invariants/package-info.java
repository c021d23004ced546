/**
 * What the simulation checks, such as that one zone owns each entity. Each check has its own model of the truth.
 */
@NullMarked
package dev.plesio.testkit.sim.invariants;

import org.jspecify.annotations.NullMarked;
