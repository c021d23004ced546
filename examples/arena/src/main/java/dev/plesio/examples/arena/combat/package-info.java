/**
 * Health, damage, attacks and wolves. It uses {@code economy} for loot and swords, {@code social} to report kills, and
 * {@code common}.
 */
@NullMarked
package dev.plesio.examples.arena.combat;

import org.jspecify.annotations.NullMarked;
