/**
 * What the gateway and the admin port share of Netty: threads, listening, answers, and the web pages.
 */
@NullMarked
package dev.plesio.server.http;

import org.jspecify.annotations.NullMarked;
