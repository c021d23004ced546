/** The options of a load test: validated, and then applied to the server's world. */
@NullMarked
package dev.plesio.bots.plan;

import org.jspecify.annotations.NullMarked;
