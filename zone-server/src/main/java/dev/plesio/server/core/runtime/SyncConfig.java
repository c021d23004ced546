package dev.plesio.server.core.runtime;

/**
 * What the operator has chosen about the methods of synchronisation.
 *
 * @param predictAboveMs the round trip above which an adaptive client acts before its verdict
 * @param mesh whether clients may send minor messages straight to each other
 * @param challengeMs the mean time between two challenges to one client
 */
public record SyncConfig(int predictAboveMs, boolean mesh, int challengeMs) {}
