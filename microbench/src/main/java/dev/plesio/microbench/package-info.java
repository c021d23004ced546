/** JMH benchmarks of the code that runs for every move. CONTRIBUTING.md says how to run them. */
@NullMarked
package dev.plesio.microbench;

import org.jspecify.annotations.NullMarked;
