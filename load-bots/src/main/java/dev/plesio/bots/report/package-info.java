/**
 * The results of a run, as text, JSON and a page.
 */
@NullMarked
package dev.plesio.bots.report;

import org.jspecify.annotations.NullMarked;
