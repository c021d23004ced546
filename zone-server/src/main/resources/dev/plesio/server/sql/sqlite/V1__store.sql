-- The same tables as in ../postgresql, where they are explained. A released migration is never edited.

CREATE TABLE store (
  id     INTEGER PRIMARY KEY CHECK (id = 1),
  secret BLOB NOT NULL
) STRICT;

CREATE TABLE nodes (
  uid     INTEGER PRIMARY KEY,
  address TEXT NOT NULL,
  member  INTEGER NOT NULL DEFAULT 0,
  doubted INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE luggage (
  owner     TEXT PRIMARY KEY,
  expiry_ms INTEGER NOT NULL,
  data      BLOB NOT NULL
) STRICT;

-- Stands in for sequences.
CREATE TABLE counters (
  name TEXT PRIMARY KEY,
  last INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO counters VALUES ('deal_ids', 0), ('item_ids', 0);

CREATE TABLE accounts (
  name       TEXT PRIMARY KEY,
  created_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE characters (
  id         INTEGER PRIMARY KEY,
  account    TEXT NOT NULL REFERENCES accounts,
  name       TEXT NOT NULL,
  ordinal    INTEGER NOT NULL,
  login      INTEGER NOT NULL DEFAULT 0,
  created_ms INTEGER NOT NULL,
  UNIQUE (account, name)
) STRICT;
CREATE INDEX characters_by_name ON characters (lower(name), id);

CREATE TABLE bans (
  account TEXT PRIMARY KEY REFERENCES accounts,
  reason  TEXT NOT NULL,
  time_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE commands (
  key     TEXT PRIMARY KEY,
  type    TEXT NOT NULL,
  body    TEXT NOT NULL,
  time_ms INTEGER NOT NULL,
  source  TEXT NOT NULL,
  refusal TEXT,
  reply   TEXT
) STRICT;
CREATE INDEX commands_by_time ON commands (time_ms);

CREATE TABLE saves (
  owner    TEXT PRIMARY KEY,
  epoch    INTEGER NOT NULL,
  revision INTEGER,
  saved_ms INTEGER,
  data     BLOB
) STRICT;

CREATE TABLE members (
  owner  TEXT NOT NULL,
  member INTEGER NOT NULL,
  PRIMARY KEY (owner, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_member ON members (member);

CREATE TABLE purses (
  owner   TEXT PRIMARY KEY,
  version INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE stacks (
  owner TEXT NOT NULL,
  name  TEXT NOT NULL,
  count INTEGER NOT NULL CHECK (count > 0),
  PRIMARY KEY (owner, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE items (
  id    INTEGER PRIMARY KEY,
  owner TEXT NOT NULL,
  type  TEXT NOT NULL,
  data  BLOB NOT NULL
) STRICT;
CREATE INDEX items_by_owner ON items (owner);

CREATE TABLE deals (
  id      INTEGER PRIMARY KEY,
  key     TEXT NOT NULL UNIQUE,
  attempt INTEGER NOT NULL,
  reason  TEXT NOT NULL,
  time_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE refusals (
  key       TEXT NOT NULL,
  attempt   INTEGER NOT NULL,
  step      INTEGER NOT NULL,
  shortfall TEXT NOT NULL,
  time_ms   INTEGER NOT NULL,
  PRIMARY KEY (key, attempt)
) STRICT, WITHOUT ROWID;
CREATE INDEX refusals_by_time ON refusals (time_ms);

CREATE TABLE ledger (
  deal  INTEGER NOT NULL,
  step  INTEGER NOT NULL,
  giver TEXT,
  taker TEXT,
  name  TEXT NOT NULL,
  count INTEGER NOT NULL CHECK (count > 0),
  item  INTEGER,
  PRIMARY KEY (deal, step)
) STRICT, WITHOUT ROWID;
CREATE INDEX ledger_by_giver ON ledger (giver, deal) WHERE giver IS NOT NULL;
CREATE INDEX ledger_by_taker ON ledger (taker, deal) WHERE taker IS NOT NULL;
CREATE INDEX ledger_by_item ON ledger (item, deal) WHERE item IS NOT NULL;
