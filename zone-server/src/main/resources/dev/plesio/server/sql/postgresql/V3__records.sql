-- A released migration is never edited. Each has a twin in ../sqlite.

-- The game's records.
CREATE TABLE records (
  id                text COLLATE "C" PRIMARY KEY, -- row:TABLE#KEY, which is also the owner of its inventory
  tab               text COLLATE "C" NOT NULL,    -- TYPE, TYPE/NAME or TYPE@CHARACTER
  owner             bigint NOT NULL,              -- the character that it is deleted with, or zero
  score             bigint NOT NULL,
  revision          bigint NOT NULL,              -- the attempt of the transaction that last wrote it
  version           integer NOT NULL,             -- of the game that wrote the data
  oldest_compatible integer NOT NULL,             -- the oldest version that may read the data
  data              bytea NOT NULL
);
CREATE INDEX records_by_score ON records (tab, score, id);
CREATE INDEX records_by_owner ON records (owner) WHERE owner <> 0;

-- How many of a table's records have a score that starts with the same bytes. Ranks are summed from these.
CREATE TABLE record_counts (
  tab    text COLLATE "C" NOT NULL,
  level  integer NOT NULL, -- from 0 to 7
  bucket bigint NOT NULL,  -- score >> (8 * level)
  size   bigint NOT NULL,
  PRIMARY KEY (tab, level, bucket)
) WITH (fillfactor = 70);
