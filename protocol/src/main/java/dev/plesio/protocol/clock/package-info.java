/**
 * Estimates one clock from another across a link with delay. It reads no clock itself.
 */
@NullMarked
package dev.plesio.protocol.clock;

import org.jspecify.annotations.NullMarked;
