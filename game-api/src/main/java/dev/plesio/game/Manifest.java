package dev.plesio.game;

/** What a game brings besides its rules. */
public interface Manifest {}
