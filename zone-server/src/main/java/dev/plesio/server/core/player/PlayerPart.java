package dev.plesio.server.core.player;

import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorPart;
import dev.plesio.server.core.runtime.ActorServices;

/** A part of a {@link PlayerActor}. */
abstract class PlayerPart extends ActorPart {
    /** The id of the character, which is also that of its avatar. */
    final long id;

    PlayerPart(ActorServices services) {
        super(services);
        this.id = ((ActorAddress.OfPlayer) services.self()).id();
    }
}
