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

-- A released migration is never edited. Each has a twin in ../sqlite.
--
-- What lasts in a world, by where it is. Positions are in metres. A node moves the zones' saves of the earlier formats
-- here, from the rows zone:COLUMN,ROW of saves. The rows area:COLUMN,ROW only fence the zones' writes.

-- An NPC that lasts, or one that a transaction has spawned or that has been removed within the last day.
CREATE TABLE npcs (
  owner     text COLLATE "C" PRIMARY KEY, -- npc:WORLD/ID, as in its inventory
  world     text COLLATE "C" NOT NULL,
  strip     bigint NOT NULL,              -- x / 256, rounded down
  x         double precision NOT NULL,
  y         double precision NOT NULL,
  data      bytea,                        -- a plesio.saves.v1.Zone.Npc. Null unless it lasts.
  removed   integer NOT NULL,             -- 1 once it has been removed
  expiry_ms bigint                        -- null as long as it has data
) WITH (fillfactor = 70);
CREATE INDEX npcs_by_position ON npcs (world, strip, y) WHERE expiry_ms IS NULL;
CREATE INDEX npcs_by_expiry ON npcs (expiry_ms) WHERE expiry_ms IS NOT NULL;

-- A lasting door, in tiles.
CREATE TABLE doors (
  world   text COLLATE "C" NOT NULL,
  x       integer NOT NULL,
  y       integer NOT NULL,
  width   integer NOT NULL,
  height  integer NOT NULL,
  blocked integer NOT NULL,
  saved   bigint NOT NULL, -- rises with each change. Where two doors overlap, the later counts.
  PRIMARY KEY (world, x, y, width, height)
);

-- The ground on which the onFirstStart rule of this name has run.
CREATE TABLE first_starts (
  world text COLLATE "C" NOT NULL,
  min_x double precision NOT NULL,
  min_y double precision NOT NULL,
  max_x double precision NOT NULL,
  max_y double precision NOT NULL,
  name  text COLLATE "C" NOT NULL,
  PRIMARY KEY (world, min_x, min_y, max_x, max_y, name)
);

-- The ground whose zones stay awake.
CREATE TABLE pins (
  world text COLLATE "C" NOT NULL,
  min_x double precision NOT NULL,
  min_y double precision NOT NULL,
  max_x double precision NOT NULL,
  max_y double precision NOT NULL,
  PRIMARY KEY (world, min_x, min_y, max_x, max_y)
);

-- A migrating actor's state goes straight from node to node. The rows here were valid for ten seconds.
DROP TABLE luggage;
