/**
 * The avatar's movement: dead reckoning, catching up after slow frames, corrections and server-made walks. Not part of
 * the API. It uses {@code session}, {@code net} and {@code clock}.
 */
@NullMarked
package dev.plesio.client.internal.avatar;

import org.jspecify.annotations.NullMarked;
