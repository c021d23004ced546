/**
 * What connects players wherever they are: chat channels, groups such as parties, and presence.
 */
@NullMarked
package dev.plesio.server.core.social;

import org.jspecify.annotations.NullMarked;
