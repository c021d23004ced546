/**
 * What the gateway and the admin port share of Netty: threads, listening, and plain answers.
 */
@NullMarked
package dev.plesio.server.http;

import org.jspecify.annotations.NullMarked;
