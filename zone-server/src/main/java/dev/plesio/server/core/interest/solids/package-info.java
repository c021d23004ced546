/**
 * Interest management for solid entities. They are many and seldom change, so unlike other entities they are filed by
 * cell, and a change is pushed to the views of its cell. While none changes, no view looks at any. This package meets the
 * zones only by message.
 */
@NullMarked
package dev.plesio.server.core.interest.solids;

import org.jspecify.annotations.NullMarked;
