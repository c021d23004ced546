/**
 * Simulated clients and their network links. They run the real client library.
 */
@NullMarked
package dev.plesio.testkit.sim.client;

import org.jspecify.annotations.NullMarked;
