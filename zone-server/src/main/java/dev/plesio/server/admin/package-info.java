/**
 * The admin port, which is separate from the game port: probes, metrics, the console and its routes. A route blocks on a
 * thread of its own while it asks the nodes or the store, and nothing runs between requests.
 */
@NullMarked
package dev.plesio.server.admin;

import org.jspecify.annotations.NullMarked;
