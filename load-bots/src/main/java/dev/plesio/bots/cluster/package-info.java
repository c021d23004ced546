/**
 * A cluster of real server processes on this machine. It knows a server only by its command line and its ports.
 */
@NullMarked
package dev.plesio.bots.cluster;

import org.jspecify.annotations.NullMarked;
