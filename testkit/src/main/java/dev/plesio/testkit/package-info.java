/**
 * Tests a game on a whole cluster and its clients, in one thread and on a fake clock. Begin at {@link
 * dev.plesio.testkit.TestWorld}. This package is public, and names no type of the server or of the packages below it.
 */
@NullMarked
package dev.plesio.testkit;

import org.jspecify.annotations.NullMarked;
