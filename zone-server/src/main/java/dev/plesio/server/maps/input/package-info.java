/**
 * Reads the text of map files within limits, so that no file can exhaust time or memory.
 */
@NullMarked
package dev.plesio.server.maps.input;

import org.jspecify.annotations.NullMarked;
