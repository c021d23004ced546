/**
 * The store's interface: its requests and results, as plain values. {@code dev.plesio.server.sql} implements it.
 */
@NullMarked
package dev.plesio.server.core.persistence.store;

import org.jspecify.annotations.NullMarked;
