/**
 * What can be asked of the store, and what it answers, as plain values. Like {@code world}, this package has no
 * threads, clock or I/O: {@code sql} carries the requests out.
 */
@NullMarked
package dev.plesio.server.store;

import org.jspecify.annotations.NullMarked;
