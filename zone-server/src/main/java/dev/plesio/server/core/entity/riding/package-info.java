/**
 * What an entity knows of its carrier and its riders, and the messages between them, as immutable values. The logic is
 * in {@code zone.riding}.
 */
@NullMarked
package dev.plesio.server.core.entity.riding;

import org.jspecify.annotations.NullMarked;
