/**
 * Answers a rule's spatial queries, at the present time or with lag compensation.
 */
@NullMarked
package dev.plesio.server.core.rules.query;

import org.jspecify.annotations.NullMarked;
