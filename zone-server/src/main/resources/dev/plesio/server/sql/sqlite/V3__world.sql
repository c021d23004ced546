-- The same tables as in ../postgresql, where they are explained. A released migration is never edited.

CREATE TABLE records (
  id                TEXT PRIMARY KEY,
  tab               TEXT NOT NULL,
  owner             INTEGER NOT NULL,
  score             INTEGER NOT NULL,
  revision          INTEGER NOT NULL,
  version           INTEGER NOT NULL,
  oldest_compatible INTEGER NOT NULL,
  data              BLOB NOT NULL
) STRICT;
CREATE INDEX records_by_score ON records (tab, score, id);
CREATE INDEX records_by_owner ON records (owner) WHERE owner <> 0;

CREATE TABLE record_counts (
  tab    TEXT NOT NULL,
  level  INTEGER NOT NULL,
  bucket INTEGER NOT NULL,
  size   INTEGER NOT NULL,
  PRIMARY KEY (tab, level, bucket)
) STRICT, WITHOUT ROWID;

-- The same tables as in ../postgresql, where they are explained. A released migration is never edited.

CREATE TABLE npcs (
  owner     TEXT PRIMARY KEY,
  world     TEXT NOT NULL,
  strip     INTEGER NOT NULL,
  x         REAL NOT NULL,
  y         REAL NOT NULL,
  data      BLOB,
  removed   INTEGER NOT NULL,
  expiry_ms INTEGER
) STRICT;
CREATE INDEX npcs_by_position ON npcs (world, strip, y) WHERE expiry_ms IS NULL;
CREATE INDEX npcs_by_expiry ON npcs (expiry_ms) WHERE expiry_ms IS NOT NULL;

CREATE TABLE doors (
  world   TEXT NOT NULL,
  x       INTEGER NOT NULL,
  y       INTEGER NOT NULL,
  width   INTEGER NOT NULL,
  height  INTEGER NOT NULL,
  blocked INTEGER NOT NULL,
  saved   INTEGER NOT NULL,
  PRIMARY KEY (world, x, y, width, height)
) STRICT, WITHOUT ROWID;

CREATE TABLE first_starts (
  world TEXT NOT NULL,
  min_x REAL NOT NULL,
  min_y REAL NOT NULL,
  max_x REAL NOT NULL,
  max_y REAL NOT NULL,
  name  TEXT NOT NULL,
  PRIMARY KEY (world, min_x, min_y, max_x, max_y, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE pins (
  world TEXT NOT NULL,
  min_x REAL NOT NULL,
  min_y REAL NOT NULL,
  max_x REAL NOT NULL,
  max_y REAL NOT NULL,
  PRIMARY KEY (world, min_x, min_y, max_x, max_y)
) STRICT, WITHOUT ROWID;

-- A migrating actor's state goes straight from node to node. The rows here were valid for ten seconds.
DROP TABLE luggage;
