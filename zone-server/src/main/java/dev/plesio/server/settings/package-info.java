/**
 * Reads a node's settings from a file and the command line, and checks every one before anything starts. The keys and
 * their defaults are in {@code reference.conf}.
 */
@NullMarked
package dev.plesio.server.settings;

import org.jspecify.annotations.NullMarked;
