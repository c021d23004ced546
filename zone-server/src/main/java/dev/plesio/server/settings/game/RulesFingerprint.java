package dev.plesio.server.settings.game;

import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingValues;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.bouncycastle.jcajce.provider.digest.SHA256;

/**
 * A hash of the game's jar and the game's own settings. These may differ between the nodes of a cluster, so a resume
 * that meets a different hash runs the login rule again.
 */
public final class RulesFingerprint {
    private RulesFingerprint() {}

    public static String of(SettingValues values) {
        String game = values.text("game");
        MessageDigest hash = new SHA256.Digest();
        if (GameCode.isJar(game)) {
            try (OutputStream sink = new DigestOutputStream(OutputStream.nullOutputStream(), hash)) {
                Files.copy(values.path("game"), sink);
            } catch (IOException e) {
                throw new SettingsException("cannot read the game " + game + ": " + e, e);
            }
        }
        return HexFormat.of()
                .formatHex(hash.digest(values.gameSettings().asText().getBytes(StandardCharsets.UTF_8)));
    }
}
