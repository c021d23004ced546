package dev.plesio.server.mail;

/** What is to go into a parcel, and where that is to go. */
public record Shipment(Mailbox to, Parcel.Content content) {}
