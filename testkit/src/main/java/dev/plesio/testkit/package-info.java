/**
 * Tests a game on a whole cluster with its clients, in one thread and on a fake clock. Start at {@link
 * dev.plesio.testkit.TestWorld}. This package is public API, and exposes no type of the server or of its own
 * subpackages.
 */
@NullMarked
package dev.plesio.testkit;

import org.jspecify.annotations.NullMarked;
