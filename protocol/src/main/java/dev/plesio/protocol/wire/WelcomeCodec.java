package dev.plesio.protocol.wire;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Milliradians;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import java.util.Arrays;
import java.util.BitSet;

/** Converts a {@link WorldInfo} and its parts to and from the wire's {@code Welcome} message. */
public final class WelcomeCodec {
    /** The version of the protocol, as a client states it in its {@code Hello}. */
    public static final int PROTOCOL_VERSION = 1;

    private WelcomeCodec() {}

    public static Wire.Welcome write(WorldInfo world) {
        return Wire.Welcome.newBuilder()
                .setGround(write(world.terrain()))
                .setMovement(write(world.rules()))
                .setZoneSizeCm(Centimetres.of(world.grid().zoneSizeM()))
                .setViewRadiusCm(Centimetres.of(world.viewRadiusM()))
                .setViewMarginCm(Centimetres.of(world.viewMarginM()))
                .setViewBudgetBytesPerS(world.viewBudgetBytesPerS())
                .setFreeSpawn(world.freeSpawn())
                .build();
    }

    /**
     * Reads a welcome.
     *
     * @throws IllegalArgumentException if it describes no possible terrain, or rules that nothing can move by
     */
    public static WorldInfo read(Wire.Welcome welcome) {
        return new WorldInfo(
                read(welcome.getGround()),
                read(welcome.getMovement()),
                new ZoneGrid(Centimetres.toMetres(welcome.getZoneSizeCm())),
                Centimetres.toMetres(welcome.getViewRadiusCm()),
                Centimetres.toMetres(welcome.getViewMarginCm()),
                welcome.getViewBudgetBytesPerS(),
                welcome.getFreeSpawn());
    }

    /** Writes the map's own walls, run-length encoded, without patches. */
    public static Wire.Ground write(Terrain terrain) {
        Wire.Ground.Builder ground = Wire.Ground.newBuilder()
                .setMinX(terrain.minX())
                .setMinY(terrain.minY())
                .setWidth(terrain.width())
                .setHeight(terrain.height())
                .setTileSizeCm(terrain.tileSizeCm());
        BitSet blocked = terrain.blockedBits();
        int open = 0;
        for (int wall = blocked.nextSetBit(0); wall >= 0; wall = blocked.nextSetBit(open)) {
            ground.addRuns(wall - open);
            open = blocked.nextClearBit(wall);
            ground.addRuns(open - wall);
        }
        Level level = terrain.level();
        return (level == null ? ground : ground.setLevel(write(level))).build();
    }

    private static Wire.Level write(Level level) {
        Physics physics = level.physics();
        return Wire.Level.newBuilder()
                .setLowCm(Centimetres.of(level.lowM()))
                .setHighCm(Centimetres.of(level.highM()))
                .setGravityCmPerS2(Centimetres.of(physics.gravity()))
                .setJumpSpeedCmPerS(Centimetres.of(physics.jumpSpeed()))
                .setBodyRadiusCm(Centimetres.of(physics.bodyRadiusM()))
                .setBodyHeightCm(Centimetres.of(physics.bodyHeightM()))
                .setStepCm(Centimetres.of(physics.stepM()))
                .setMaxSlopeDegrees(physics.maxSlopeDegrees())
                .build();
    }

    private static Level read(Wire.Level level) {
        if (level.getLowCm() > level.getHighCm() || level.getGravityCmPerS2() <= 0 || level.getBodyRadiusCm() <= 0) {
            throw new IllegalArgumentException("a level has no heights, no gravity or no body");
        }
        Physics physics = new Physics(
                Centimetres.toMetres(level.getGravityCmPerS2()),
                Centimetres.toMetres(level.getJumpSpeedCmPerS()),
                Centimetres.toMetres(level.getBodyRadiusCm()),
                Centimetres.toMetres(level.getBodyHeightCm()),
                Centimetres.toMetres(level.getStepCm()),
                level.getMaxSlopeDegrees());
        return new Level(
                Centimetres.toMetres(level.getLowCm()), Centimetres.toMetres(level.getHighCm()), physics, null);
    }

    /**
     * Reads a map's ground.
     *
     * @throws IllegalArgumentException if it describes no possible terrain
     */
    public static Terrain read(Wire.Ground ground) {
        BitSet blocked = new BitSet();
        int tile = 0;
        for (int i = 0; i < ground.getRunsCount(); i++) {
            int run = ground.getRuns(i);
            if (run < 0 || run > Terrain.MAX_TILES - tile) {
                throw new IllegalArgumentException("the terrain has more than " + Terrain.MAX_TILES + " tiles");
            }
            blocked.set(tile, tile + run, i % 2 == 1);
            tile += run;
        }
        Terrain terrain = new Terrain(
                ground.getMinX(),
                ground.getMinY(),
                ground.getWidth(),
                ground.getHeight(),
                ground.getTileSizeCm(),
                blocked);
        return ground.hasLevel() ? terrain.with(read(ground.getLevel())) : terrain;
    }

    public static Wire.Movement write(MotionRules rules) {
        return Wire.Movement.newBuilder()
                .setModel(write(rules.model()))
                .setMaxSpeedCmPerS(Centimetres.of(rules.maxSpeed()))
                .setMaxClimbCmPerS(Centimetres.of(rules.maxClimb()))
                .setMaxHeightCm(Centimetres.of(rules.maxHeightM()))
                .setThresholdCm(Centimetres.of(rules.thresholdM()))
                .setHeartbeatMs(rules.heartbeatMs())
                .setPredictionErrorMs(rules.predictionErrorMs())
                .setSmoothingTimeMs(rules.smoothingTimeMs())
                .setAllowanceMs(rules.allowanceMs())
                .setMaxAgeMs(rules.maxAgeMs())
                .setTurnThresholdMrad(Milliradians.of(rules.turnThresholdRad()))
                .build();
    }

    /**
     * Reads the rules of the world, or of one kind.
     *
     * @throws IllegalArgumentException if nothing can move by them
     */
    public static MotionRules read(Wire.Movement movement) {
        boolean overflows = movement.getAllFields().values().stream()
                .anyMatch(value -> value instanceof Integer number && number < 0);
        if (overflows || movement.getMaxSpeedCmPerS() == 0) {
            throw new IllegalArgumentException("the maximum speed is zero, or a rule of movement exceeds 31 bits");
        }
        return new MotionRules(
                read(movement.getModel()),
                Centimetres.toMetres(movement.getMaxSpeedCmPerS()),
                Centimetres.toMetres(movement.getMaxClimbCmPerS()),
                Centimetres.toMetres(movement.getMaxHeightCm()),
                Centimetres.toMetres(movement.getThresholdCm()),
                movement.getHeartbeatMs(),
                movement.getPredictionErrorMs(),
                movement.getSmoothingTimeMs(),
                movement.getAllowanceMs(),
                movement.getMaxAgeMs(),
                Milliradians.toRadians(movement.getTurnThresholdMrad()));
    }

    public static Wire.Model write(Model model) {
        return Wire.Model.valueOf("MODEL_" + model.name());
    }

    /** A model that this version does not know reads as first order, which every server accepts. */
    public static Model read(Wire.Model model) {
        return Arrays.stream(Model.values())
                .filter(known -> write(known) == model)
                .findFirst()
                .orElse(Model.FPW);
    }
}
