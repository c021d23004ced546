/**
 * What a run of bots is to do, checked and fitted to the server's world.
 */
@NullMarked
package dev.plesio.bots.plan;

import org.jspecify.annotations.NullMarked;
