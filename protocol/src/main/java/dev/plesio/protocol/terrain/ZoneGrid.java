package dev.plesio.protocol.terrain;

/** Divides the ground into square zones, and says when an entity has left its zone. */
public record ZoneGrid(double zoneSizeM) {
    /** An entity is handed off only this far past the border (hysteresis), so walking along a border causes none. */
    public static final double HANDOFF_MARGIN_M = 4;

    /** The zone of the main world that contains a position. */
    public ZoneKey zoneAt(Vec3 position) {
        return new ZoneKey(indexAt(position.x()), indexAt(position.y()));
    }

    /** The column of an x coordinate, or the row of a y coordinate. */
    public int indexAt(double metres) {
        return (int) Math.floor(metres / zoneSizeM);
    }

    /** How far a point may move along either axis before it is past a zone's margin; negative once it is. */
    public double roomIn(ZoneKey zone, Vec3 position) {
        double fromCentre = Math.max(
                Math.abs(position.x() - (zone.column() + 0.5) * zoneSizeM),
                Math.abs(position.y() - (zone.row() + 0.5) * zoneSizeM));
        return zoneSizeM / 2 + HANDOFF_MARGIN_M - fromCentre;
    }

    /** The zone that owns an entity at this position, given the one that owned it until now. */
    public ZoneKey ownerAt(Vec3 position, ZoneKey owner) {
        return roomIn(owner, position) >= 0 ? owner : zoneAt(position).in(owner.world());
    }
}
