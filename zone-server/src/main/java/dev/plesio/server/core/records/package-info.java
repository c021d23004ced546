/**
 * Records, between the game's API and the store's requests. {@code SaveWriter} sends those requests, and
 * {@code dev.plesio.server.sql.records} runs them.
 */
@NullMarked
package dev.plesio.server.core.records;

import org.jspecify.annotations.NullMarked;
