/**
 * Decides who a new connection is, by name, token or resume ticket, and whether the node has room for it.
 */
@NullMarked
package dev.plesio.server.core.session.login;

import org.jspecify.annotations.NullMarked;
