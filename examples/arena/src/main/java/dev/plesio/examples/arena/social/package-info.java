/** Chat, parties and guilds. It uses {@code economy} for the guild banks. */
@NullMarked
package dev.plesio.examples.arena.social;

import org.jspecify.annotations.NullMarked;
