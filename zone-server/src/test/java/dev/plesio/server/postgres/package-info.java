/** The PostgreSQL server that tests start. It depends on no other test code, so that other modules can compile it. */
package dev.plesio.server.postgres;
