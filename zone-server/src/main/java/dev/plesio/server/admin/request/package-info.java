/**
 * One admin request: its parameters, its JSON, and its errors.
 */
@NullMarked
package dev.plesio.server.admin.request;

import org.jspecify.annotations.NullMarked;
