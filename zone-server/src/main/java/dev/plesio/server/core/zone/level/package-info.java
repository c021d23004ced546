/** What a zone does for the players of a 3D level besides verifying their moves. It changes no state by itself. */
@NullMarked
package dev.plesio.server.core.zone.level;

import org.jspecify.annotations.NullMarked;
