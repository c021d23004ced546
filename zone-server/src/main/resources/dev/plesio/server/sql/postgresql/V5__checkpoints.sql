-- A migrating actor's state goes straight from node to node. The rows here were valid for ten seconds.
DROP TABLE luggage;
