/**
 * The settings of a node's ports: addresses, origins, proxies and TLS.
 */
@NullMarked
package dev.plesio.server.settings.network;

import org.jspecify.annotations.NullMarked;
