-- The same tables as in ../postgresql, where they are explained. A released migration is never edited.

CREATE TABLE game (
  id        INTEGER PRIMARY KEY CHECK (id = 1),
  name      TEXT NOT NULL,
  kinds     TEXT NOT NULL,
  zone_size REAL NOT NULL
) STRICT;

CREATE TABLE commit_counts (
  node    INTEGER NOT NULL,
  slot    INTEGER NOT NULL,
  commits INTEGER NOT NULL,
  PRIMARY KEY (node, slot)
) STRICT, WITHOUT ROWID;

CREATE TABLE rollbacks (
  number  INTEGER PRIMARY KEY,
  time_ms INTEGER NOT NULL
) STRICT;

ALTER TABLE accounts ADD COLUMN normal_name TEXT;
CREATE INDEX accounts_by_normal_name ON accounts (normal_name);

CREATE TABLE deleted_characters (
  owner   TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  time_ms INTEGER NOT NULL,
  source  TEXT NOT NULL,
  reason  TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX deleted_characters_by_account ON deleted_characters (account);
CREATE INDEX deleted_characters_by_time ON deleted_characters (time_ms, owner);

CREATE TABLE search_terms (
  term         TEXT NOT NULL,
  character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
  PRIMARY KEY (term, character_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX search_terms_by_character ON search_terms (character_id);
INSERT INTO search_terms SELECT '', id FROM characters;

-- Only here: the deals of each giver and taker, up to the deal in counters.indexed_deals. It is extended in bulk, since an
-- index on the ledger has each commit write a page for each of its givers and takers.
CREATE TABLE holder_deals (
  holder TEXT NOT NULL,
  deal   INTEGER NOT NULL,
  PRIMARY KEY (holder, deal)
) STRICT, WITHOUT ROWID;
INSERT INTO holder_deals
  SELECT giver, deal FROM ledger WHERE giver IS NOT NULL UNION SELECT taker, deal FROM ledger WHERE taker IS NOT NULL
  ORDER BY 1, 2;
INSERT INTO counters SELECT 'indexed_deals', last FROM counters WHERE name = 'deal_ids';
DROP INDEX ledger_by_giver;
DROP INDEX ledger_by_taker;
