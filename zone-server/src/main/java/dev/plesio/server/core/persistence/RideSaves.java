package dev.plesio.server.core.persistence;

import dev.plesio.game.Ride;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.riding.Placement;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.entity.riding.SeatLink;
import dev.plesio.server.saves.v1.Saves;
import java.util.List;

/** The saved form of an entity's rides. */
final class RideSaves {
    private RideSaves() {}

    /** Adds its seat and its riders to its saved state. */
    static Saves.State write(Riding riding, Saves.State state) {
        if (!riding.isActive()) {
            return state;
        }
        Saves.State.Builder saved = state.toBuilder().setControl(riding.control());
        riding.rideToSave()
                .ifPresent(ride -> saved.getSeatBuilder()
                        .setCarrier(ride.carrier())
                        .setName(ride.seat())
                        .setDriving(ride.driving()));
        for (SeatLink link : riding.riders()) {
            saved.addRidersBuilder()
                    .setId(link.ride().rider())
                    .setSeat(link.ride().seat())
                    .setDriving(link.ride().driving())
                    .setTicket(link.ticket());
        }
        return saved.build();
    }

    /** A player's riders were set down when it left. */
    static GameplayState readPlayer(Saves.StateOrBuilder saved, GameplayState loaded) {
        return read(saved, List.of(), loaded);
    }

    static GameplayState readNpc(long id, Saves.State saved, GameplayState loaded) {
        List<SeatLink> riders = saved.getRidersList().stream()
                .map(rider -> new SeatLink(
                        new Ride(rider.getId(), id, rider.getSeat(), rider.getDriving()), rider.getTicket()))
                .toList();
        return read(saved, riders, loaded);
    }

    /** The request for its seat gets its rider and its ticket from the zone. */
    private static GameplayState read(Saves.StateOrBuilder saved, List<SeatLink> riders, GameplayState loaded) {
        Saves.Seat seat = saved.getSeat();
        Riding.Request request = saved.hasSeat()
                ? new Riding.Request(
                        new SeatLink(new Ride(0, seat.getCarrier(), seat.getName(), seat.getDriving()), 0), 0, true)
                : null;
        Riding riding = new Riding(null, Placement.NONE, request, riders, saved.getControl(), List.of());
        return riding.isActive() ? loaded.with(loaded.locomotion().with(riding)) : loaded;
    }
}
