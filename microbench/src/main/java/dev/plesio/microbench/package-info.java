/** JMH benchmarks of the code that runs for every move. docs/performance.md says how to run them. */
@NullMarked
package dev.plesio.microbench;

import org.jspecify.annotations.NullMarked;
