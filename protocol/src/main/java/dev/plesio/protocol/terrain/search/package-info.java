/** The open set of the path search over tiles. It knows tiles only as numbers. */
@NullMarked
package dev.plesio.protocol.terrain.search;

import org.jspecify.annotations.NullMarked;
