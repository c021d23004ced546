package dev.plesio.server.core.messages;

/**
 * How a session got its avatar.
 *
 * @param streamId identifies one unbroken stream of a client's commands and messages
 * @param resumed whether that stream began in an earlier session
 * @param noticesLost whether messages that the client has missed are gone
 */
public record AttachResult(long streamId, boolean resumed, boolean noticesLost) {}
