/**
 * Gold, potions and swords, and the loot, shop, quest, trades and grants that move them. It uses only {@code common}.
 */
@NullMarked
package dev.plesio.examples.arena.economy;

import org.jspecify.annotations.NullMarked;
