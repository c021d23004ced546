/**
 * Which wrong views and corrections a fault explains: what each bot's play depends on, and what the fault has taken away.
 * It starts no thread and reads no clock.
 */
@NullMarked
package dev.plesio.bots.impact;

import org.jspecify.annotations.NullMarked;
