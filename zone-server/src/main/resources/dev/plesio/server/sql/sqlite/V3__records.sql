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
