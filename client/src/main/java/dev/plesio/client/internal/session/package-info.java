/**
 * What the client knows while it is in the world: the terrain, the entities in view, the actions that await a verdict,
 * and the predicted state. Not part of the API. It uses {@code peers}, {@code net} and {@code clock}.
 */
@NullMarked
package dev.plesio.client.internal.session;

import org.jspecify.annotations.NullMarked;
