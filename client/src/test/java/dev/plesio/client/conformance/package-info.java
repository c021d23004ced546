/** Tests the Java client against the vectors in the folder {@code conformance}, through its public API alone. */
package dev.plesio.client.conformance;
