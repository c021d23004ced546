/**
 * The tables of inventories and their ledger: applying transactions, and auditing them.
 */
@NullMarked
package dev.plesio.server.sql.inventory;

import org.jspecify.annotations.NullMarked;
