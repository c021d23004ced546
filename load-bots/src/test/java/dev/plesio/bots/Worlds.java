package dev.plesio.bots;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.BitSet;

/** Worlds for tests: 6 m/s, an allowance of 1.8 m, zones of 64 m, and a view of 50 m with a margin of 8 m. */
public final class Worlds {
    public static final int BUDGET_BYTES_PER_S = 16_000;
    public static final MotionRules RULES = new MotionRules(Model.FPW, 6, 6, 10, 0.25, 5_000, 50, 200, 300, 4_000);

    private Worlds() {}

    public static WorldInfo flat(int sideM) {
        return of(Terrain.flat(sideM, 100), RULES, true);
    }

    /** Rooms of 10 m, with walls one tile thick and a door one tile wide in each. */
    public static WorldInfo rooms(int sideM) {
        BitSet blocked = new BitSet();
        for (int y = 0; y < sideM; y++) {
            for (int x = 0; x < sideM; x++) {
                blocked.set(y * sideM + x, (x % 10 == 9 && y % 10 != 2) || (y % 10 == 9 && x % 10 != 6));
            }
        }
        return of(new Terrain(0, 0, sideM, sideM, 100, blocked), RULES, true);
    }

    public static WorldInfo of(Terrain terrain, MotionRules rules, boolean freeSpawn) {
        return new WorldInfo(terrain, rules, new ZoneGrid(64), 50, 8, BUDGET_BYTES_PER_S, freeSpawn);
    }
}
