/**
 * The tables of accounts, characters, bans and operators' commands.
 */
@NullMarked
package dev.plesio.server.sql.accounts;

import org.jspecify.annotations.NullMarked;
