package dev.plesio.server.view;

import dev.plesio.server.world.Machine;

/** One entity in one view. It holds no motion, only the fact that the newest one is owed, so nothing can pile up. */
final class Sighting {
    static final int UNANNOUNCED = -1;

    final View view;
    final Mirrored entity;

    int indexInEntity;
    int indexInView;

    int handle = UNANNOUNCED;
    long owedSinceMs = Machine.NEVER;
    double priority;
    boolean ended;

    Sighting(View view, Mirrored entity) {
        this.view = view;
        this.entity = entity;
    }
}
