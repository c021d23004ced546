/**
 * The chat and economy behaviour of the arena's bots. This is client code, and uses the rules' packages only for shared
 * names.
 */
@NullMarked
package dev.plesio.examples.arena.bot;

import org.jspecify.annotations.NullMarked;
