/** The API with which a game scripts its load-test bots. The load test moves them, and the script makes them play. */
@NullMarked
package dev.plesio.client.bot;

import org.jspecify.annotations.NullMarked;
