/** The bots' true paths, and the generators that produce them. It knows the terrain, and nothing about connections. */
@NullMarked
package dev.plesio.bots.walk;

import org.jspecify.annotations.NullMarked;
