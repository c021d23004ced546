/**
 * Checks and signs login tokens. It may read files and fetch keys, so it must not be called on an event loop.
 */
@NullMarked
package dev.plesio.server.login;

import org.jspecify.annotations.NullMarked;
