package dev.plesio.server.maps.level;

import dev.plesio.protocol.level.HeightMap;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Reads a 16-bit height map: a greyscale PNG, or the bare little-endian samples of a square, as Unity exports them. */
final class HeightMapReader {
    private HeightMapReader() {}

    static LevelReader.Contents readPng(Path file, MapOptions options) throws IOException {
        ImageReader png = ImageIO.getImageReadersByFormatName("png").next();
        try (ImageInputStream bytes =
                new MemoryCacheImageInputStream(new ByteArrayInputStream(new LevelLimits().read(file)))) {
            png.setInput(bytes, true, true);
            int columns = png.getWidth(0);
            int rows = png.getHeight(0);
            checkSize(file, columns, rows);
            var type = png.getRawImageType(0);
            if (type.getSampleModel().getDataType() != DataBuffer.TYPE_USHORT || type.getNumBands() > 2) {
                throw new MapException(
                        file.toString(),
                        "a height map is a greyscale PNG of 16 bits, and this one has colours or fewer bits");
            }
            Raster image = png.read(0).getRaster();
            char[] samples = new char[columns * rows];
            for (int i = 0; i < samples.length; i++) {
                samples[i] = (char) image.getSample(i % columns, i / columns, 0);
            }
            return contents(samples, columns, "PNG", options);
        } catch (IIOException problem) {
            throw new MapException(
                    file.toString(), "not a PNG file, or a damaged one: " + problem.getMessage(), problem);
        } finally {
            png.dispose();
        }
    }

    static LevelReader.Contents readRaw(Path file, MapOptions options, List<String> warnings) {
        byte[] bytes = new LevelLimits().read(file);
        int side = (int) Math.sqrt(bytes.length / 2.0);
        if (2L * side * side != bytes.length) {
            throw new MapException(
                    file.toString(),
                    "a RAW height map is a square of 16-bit samples, which " + bytes.length + " bytes are not");
        }
        checkSize(file, side, side);
        char[] samples = new char[side * side];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer().get(samples);
        long roughness = 0;
        long swappedRoughness = 0;
        for (int i = 1; i < samples.length; i++) {
            roughness += Math.abs(samples[i] - samples[i - 1]);
            swappedRoughness += Math.abs(Character.reverseBytes(samples[i]) - Character.reverseBytes(samples[i - 1]));
        }
        if (roughness > 4 * swappedRoughness) {
            warnings.add("this height map looks big-endian; export it with the byte order \"Windows\" (little-endian)");
        }
        return contents(samples, side, "RAW", options);
    }

    private static void checkSize(Path file, int columns, int rows) {
        if (Math.min(columns, rows) < 2 || Math.max(columns, rows) > LevelLimits.MAX_SAMPLES) {
            throw new MapException(
                    file.toString(),
                    "a height map has 2 to " + LevelLimits.MAX_SAMPLES + " samples on a side, and not " + columns
                            + " x " + rows);
        }
    }

    private static LevelReader.Contents contents(char[] samples, int columns, String format, MapOptions options) {
        HeightMap ground = new HeightMap(
                samples, columns, options.tileSizeCm() / 100.0, options.level().heightScaleM());
        return new LevelReader.Contents(
                ground, List.of(), format + " height map", columns + " x " + samples.length / columns + " samples");
    }
}
