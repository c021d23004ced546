/**
 * Reads certificates and keys from PEM files, checks them, and reloads them when they are renewed. Bouncy Castle parses
 * the files, and the JDK checks the keys.
 */
@NullMarked
package dev.plesio.server.tls;

import org.jspecify.annotations.NullMarked;
