/**
 * Puts one node together from the other packages, and takes it apart again.
 */
@NullMarked
package dev.plesio.server.node;

import org.jspecify.annotations.NullMarked;
