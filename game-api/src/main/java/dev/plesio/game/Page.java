package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;

/**
 * The result of a {@link Query}, from one moment of the database.
 *
 * @param rows in the query's order. There are fewer than were asked for if they would pass 64,000 bytes.
 * @param found the row that the query asked for by its key, if that exists
 * @param total how many rows the whole table has
 * @param next a cursor for {@link Query#from(String)}, or the empty text if no row follows
 */
public record Page<R extends Message>(List<Row<R>> rows, Optional<Row<R>> found, long total, String next) {}
