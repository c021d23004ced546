/**
 * The invariants that the simulation checks, such as one owner per entity. Each check keeps its own model, independent
 * of the server's.
 */
@NullMarked
package dev.plesio.testkit.sim.invariants;

import org.jspecify.annotations.NullMarked;
