package dev.plesio.server.world;

import dev.plesio.server.mail.Mailbox;
import java.util.List;

/** A player who is in the world, as an operator is shown it. */
public record Portrait(Avatar avatar, boolean connected, LocalList zones, List<Mailbox.OfGroup> groups) {}
