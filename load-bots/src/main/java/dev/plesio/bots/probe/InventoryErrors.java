package dev.plesio.bots.probe;

/**
 * How the inventories after a run differ from what its transfers should have left, in numbers of transfers.
 *
 * @param transfers those that were acknowledged
 * @param unknown those that were neither acknowledged nor refused. Each may have committed or not.
 * @param uncounted pairs of a giver and a taker whose inventories could not be counted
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
