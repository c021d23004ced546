-- A released migration is never edited. Each has a twin in ../sqlite.

-- The game that the store belongs to. One row, from when a node has first joined.
CREATE TABLE game (
  id        integer PRIMARY KEY CHECK (id = 1),
  name      text NOT NULL,
  kinds     text NOT NULL, -- the full names of its kinds of entity, with spaces between
  zone_size double precision NOT NULL -- in metres
);

-- Each transaction of a node raises one of that node's counts, so the node can tell when the store has lost a commit.
-- Transactions that run at once use different slots. A node deletes its rows as it stops.
CREATE TABLE commit_counts (
  node    bigint NOT NULL,
  slot    integer NOT NULL,
  commits bigint NOT NULL,
  PRIMARY KEY (node, slot)
) WITH (fillfactor = 50);

-- Each time that a node has found confirmed commits missing. Rows are kept for good.
CREATE TABLE rollbacks (
  number  bigint PRIMARY KEY,
  time_ms bigint NOT NULL
);

-- The name in Unicode's normal form C, by which its other spellings find it. Null until a node has opened the store.
ALTER TABLE accounts ADD COLUMN normal_name text COLLATE "C";
CREATE INDEX accounts_by_normal_name ON accounts (normal_name);

-- The characters that operators have deleted with their accounts. Rows are kept for good, so that no id is used again.
CREATE TABLE deleted_characters (
  owner   text COLLATE "C" PRIMARY KEY,
  account text COLLATE "C" NOT NULL,
  time_ms bigint NOT NULL,
  source  text NOT NULL, -- the caller's IP address
  reason  text NOT NULL
);
CREATE INDEX deleted_characters_by_account ON deleted_characters (account);
CREATE INDEX deleted_characters_by_time ON deleted_characters (time_ms, owner);

-- What an operator's search finds a character by: its name and its account from each word on, without case or accents.
-- The empty term stands for those of a character from format 1, until a node has worked them out.
CREATE TABLE search_terms (
  term         text COLLATE "C" NOT NULL,
  character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
  PRIMARY KEY (term, character_id)
);
CREATE INDEX search_terms_by_character ON search_terms (character_id);
INSERT INTO search_terms SELECT '', id FROM characters;
