package dev.plesio.server.core.player;

/**
 * How a session has found its avatar.
 *
 * @param streamId names one unbroken run of a client's commands and letters
 * @param resumed whether that run began in an earlier session
 * @param noticesLost whether letters that the client has missed are gone
 */
public record AttachResult(long streamId, boolean resumed, boolean noticesLost) {}
