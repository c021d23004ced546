package dev.plesio.bots.probe;

/**
 * How the holdings after a run differ from its transfers, counted in transfers.
 *
 * @param transfers those that were acknowledged
 * @param unknown those that were neither acknowledged nor refused. Each may have committed or not.
 * @param uncounted pairs of a giver and a taker whose holdings could not be counted
 */
public record InventoryErrors(long transfers, long unknown, long lost, long duplicated, long uncounted) {
    static final InventoryErrors NONE = new InventoryErrors(0, 0, 0, 0, 0);

    InventoryErrors plus(InventoryErrors other) {
        return new InventoryErrors(
                transfers + other.transfers,
                unknown + other.unknown,
                lost + other.lost,
                duplicated + other.duplicated,
                uncounted + other.uncounted);
    }
}
