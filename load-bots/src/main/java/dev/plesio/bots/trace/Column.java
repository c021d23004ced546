package dev.plesio.bots.trace;

import java.util.Locale;

/** A column of a trace file. All but {@link #Z} are required. */
enum Column {
    T("s"),
    ID(""),
    X("m"),
    Y("m"),
    Z("m");

    private final String unit;

    Column(String unit) {
        this.unit = unit;
    }

    String unit() {
        return unit;
    }

    String title() {
        return name().toLowerCase(Locale.ROOT);
    }
}
