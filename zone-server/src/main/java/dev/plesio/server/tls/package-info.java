/**
 * Certificates and keys: read from PEM files, checked, and read again when they are renewed. It needs only the JDK.
 */
@NullMarked
package dev.plesio.server.tls;

import org.jspecify.annotations.NullMarked;
