/**
 * What connects players wherever they are: chat channels, groups such as parties, and presence. Channels and groups are
 * actors of their own, and presence is part of each Player actor. All reach others only through the message bus.
 */
@NullMarked
package dev.plesio.server.core.social;

import org.jspecify.annotations.NullMarked;
