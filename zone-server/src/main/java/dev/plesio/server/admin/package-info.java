/**
 * The admin port: health probes, metrics, the console and its JSON routes. Each request runs on a worker thread, which
 * blocks while it queries the nodes or the store. Nothing runs between requests. This package may read every part of a
 * node, and only {@code node} depends on it.
 */
@NullMarked
package dev.plesio.server.admin;

import org.jspecify.annotations.NullMarked;
