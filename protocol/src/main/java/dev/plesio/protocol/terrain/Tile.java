package dev.plesio.protocol.terrain;

/** A square of the terrain, in the map's own tile coordinates. */
public record Tile(int x, int y) {}
