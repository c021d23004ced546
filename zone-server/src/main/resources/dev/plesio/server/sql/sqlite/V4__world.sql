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
