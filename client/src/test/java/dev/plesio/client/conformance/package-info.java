/** Holds the Java client to the vectors in the folder {@code conformance}, through its public API alone. */
package dev.plesio.client.conformance;
