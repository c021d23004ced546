/**
 * The messages that actors and gateways send each other. Each {@code To…} interface lists what one kind of recipient
 * accepts. Receiving any of them twice does no harm.
 */
@NullMarked
package dev.plesio.server.core.messages;

import org.jspecify.annotations.NullMarked;
