package dev.plesio.server.settings.network;

/** A host and a port. */
public record Endpoint(String host, int port) {
    /** The host as it is written before a port, where an IPv6 address takes brackets. */
    public String hostInUrl() {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    public Endpoint withPort(int newPort) {
        return new Endpoint(host, newPort);
    }

    @Override
    public String toString() {
        return hostInUrl() + ":" + port;
    }
}
