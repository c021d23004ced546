package dev.plesio.server.world;

/**
 * How a session has found its avatar.
 *
 * @param stay names one unbroken run of a client's commands and letters
 * @param resumed whether that run began in an earlier session
 * @param noticesLost whether letters that the client has missed are gone
 */
public record Reception(long stay, boolean resumed, boolean noticesLost) {}
