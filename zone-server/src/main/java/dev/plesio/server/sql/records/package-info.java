/**
 * The game's records. {@code RecordTable} writes them as part of a batch, {@code RecordReader} reads pages, and
 * {@code ScoreCounts} keeps the counts from which a rank is found without a scan.
 */
@NullMarked
package dev.plesio.server.sql.records;

import org.jspecify.annotations.NullMarked;
