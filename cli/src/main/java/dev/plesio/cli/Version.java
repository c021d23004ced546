package dev.plesio.cli;

import picocli.CommandLine.IVersionProvider;

/** What {@code plesio --version} prints. */
final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
        return new String[] {"plesio " + Resources.text("version.txt").strip()};
    }
}
