package dev.plesio.game;

/** Why a player's connection ended. A client can cause either at will, so do not treat one as more honest. */
public enum Parting {
    /** The client logged out or was kicked, or its account logged in as another character. */
    LOGOUT,
    /** The connection broke, or its node stopped. The client may resume. */
    LOST
}
