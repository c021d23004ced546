package dev.plesio.server.settings.game;

import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * A hash of the game's jar and the game's own settings. These may differ between the nodes of a cluster, so a resume
 * that meets a different hash runs the login rule again.
 */
public final class RulesFingerprint {
    private RulesFingerprint() {}

    public static String of(SettingValues values) {
        String game = values.text("game");
        try {
            MessageDigest hash = MessageDigest.getInstance("SHA-256");
            if (GameCode.isJar(game)) {
                try (InputStream jar = new DigestInputStream(Files.newInputStream(values.path("game")), hash)) {
                    jar.transferTo(OutputStream.nullOutputStream());
                }
            }
            hash.update(values.gameSettings().asText().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash.digest());
        } catch (IOException e) {
            throw new SettingsException("cannot read the game " + game + ": " + e, e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
