/** Schedules the bots of one run on threads and sockets, and takes the run through its phases. */
@NullMarked
package dev.plesio.bots.run;

import org.jspecify.annotations.NullMarked;
