/**
 * The admin port, which is separate from the game port: probes for a load balancer, and what the node holds.
 */
@NullMarked
package dev.plesio.server.admin;

import org.jspecify.annotations.NullMarked;
