/**
 * How a game scripts its bots. A load test walks them about, and the script makes them play.
 */
@NullMarked
package dev.plesio.client.bot;

import org.jspecify.annotations.NullMarked;
