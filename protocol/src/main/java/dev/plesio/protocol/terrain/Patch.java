package dev.plesio.protocol.terrain;

/** A rectangle of tiles that the rules have blocked or opened, such as a door. Its first tile is (x, y). */
public record Patch(int x, int y, int width, int height, boolean blocked) {
    public boolean covers(int tileX, int tileY) {
        return tileX >= x && tileY >= y && tileX - x < width && tileY - y < height;
    }

    public Patch opened() {
        return new Patch(x, y, width, height, false);
    }
}
