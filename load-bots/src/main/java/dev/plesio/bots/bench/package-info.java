/**
 * The benchmarks: they put one load after another on a server that has one core, and measure what each costs.
 * docs/reference/reports.md has the method. They need Linux, for {@code taskset} and {@code /proc}.
 */
@NullMarked
package dev.plesio.bots.bench;

import org.jspecify.annotations.NullMarked;
