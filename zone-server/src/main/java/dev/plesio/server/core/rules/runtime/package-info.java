/**
 * Runs a game's rules. A rule works on a draft of one entity or group, which is discarded if the rule fails. Start at
 * {@code RuleRunner}.
 */
@NullMarked
package dev.plesio.server.core.rules.runtime;

import org.jspecify.annotations.NullMarked;
