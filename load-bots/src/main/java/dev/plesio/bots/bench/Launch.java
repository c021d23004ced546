package dev.plesio.bots.bench;

import java.nio.file.Path;
import java.util.List;

/**
 * How to start a Plesio node.
 *
 * @param command runs {@code plesio server}, and begins with the JVM
 * @param settings the user's, each as {@code KEY=VALUE}
 * @param scratch a folder that the caller removes in the end
 * @param keepsStore whether the settings name a store. If not, each start gets an empty one in that folder.
 */
public record Launch(List<String> command, List<String> settings, Path scratch, boolean keepsStore) {}
