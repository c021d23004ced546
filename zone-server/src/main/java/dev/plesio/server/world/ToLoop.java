package dev.plesio.server.world;

import dev.plesio.server.mail.Letter;
import java.util.List;

/** What is sent to several event loops of a node at once. */
public sealed interface ToLoop permits ToMirror, ToLoop.Bulletin {
    /**
     * A channel's letters.
     *
     * @param previous the number of the letter before these, by which a loop knows that it has missed none
     */
    record Bulletin(String channel, long previous, List<Letter> letters) implements ToLoop {}
}
