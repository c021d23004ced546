/** An example game in which players build. Start at {@link dev.plesio.examples.sandbox.Sandbox}. */
@NullMarked
package dev.plesio.examples.sandbox;

import org.jspecify.annotations.NullMarked;
