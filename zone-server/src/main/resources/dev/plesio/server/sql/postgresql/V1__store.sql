-- A released migration is never edited. Each has a twin in ../sqlite.
--
-- An owner is written as its type, a colon and its name: character:17, group:guild/Owls. Keys are compared as bytes,
-- so that no index depends on the host's locale.

-- One row.
CREATE TABLE store (
  id     integer PRIMARY KEY CHECK (id = 1),
  secret bytea NOT NULL
);

-- The roster: the nodes that may write.
CREATE TABLE nodes (
  uid     bigint PRIMARY KEY,
  address text COLLATE "C" NOT NULL,
  member  integer NOT NULL DEFAULT 0, -- 1 once it is in the cluster
  doubted integer NOT NULL DEFAULT 0  -- 1 until it answers a roll call
);

-- What a zone, a player, a group or a channel has left for its successor on another node. It keeps for seconds.
CREATE TABLE luggage (
  owner     text COLLATE "C" PRIMARY KEY,
  expiry_ms bigint NOT NULL,
  data      bytea NOT NULL
);

CREATE SEQUENCE deal_ids;
CREATE SEQUENCE item_ids;

CREATE TABLE accounts (
  name       text COLLATE "C" PRIMARY KEY,
  created_ms bigint NOT NULL
);

CREATE TABLE characters (
  id         bigint PRIMARY KEY,
  account    text COLLATE "C" NOT NULL REFERENCES accounts,
  name       text COLLATE "C" NOT NULL,
  ordinal    bigint NOT NULL,           -- counts up within the account, whatever the nodes' clocks say
  login      bigint NOT NULL DEFAULT 0, -- zero for none
  created_ms bigint NOT NULL,
  UNIQUE (account, name)
);
CREATE INDEX characters_by_name ON characters (lower(name), id);

CREATE TABLE bans (
  account text COLLATE "C" PRIMARY KEY REFERENCES accounts,
  reason  text NOT NULL,
  time_ms bigint NOT NULL
);

-- The game's commands that operators have given, and the one outcome of each key. Rows are kept for good.
CREATE TABLE commands (
  key     text COLLATE "C" PRIMARY KEY,
  type    text NOT NULL,
  body    text NOT NULL, -- JSON
  time_ms bigint NOT NULL,
  source  text NOT NULL, -- the caller's IP address
  refusal text,          -- null if it was accepted
  reply   text           -- JSON, or null
);
CREATE INDEX commands_by_time ON commands (time_ms);

-- Rows are rewritten every few seconds. Room in the page lets that happen without touching the index.
CREATE TABLE saves (
  owner    text COLLATE "C" PRIMARY KEY,
  epoch    bigint NOT NULL, -- the last to open it
  revision bigint,          -- null until that epoch writes
  saved_ms bigint,
  data     bytea            -- null until any epoch writes
) WITH (fillfactor = 70);

-- The characters in each group, as of its last save.
CREATE TABLE members (
  owner  text COLLATE "C" NOT NULL,
  member bigint NOT NULL,
  PRIMARY KEY (owner, member)
);
CREATE INDEX members_by_member ON members (member);

CREATE TABLE purses (
  owner   text COLLATE "C" PRIMARY KEY,
  version bigint NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE stacks (
  owner text COLLATE "C" NOT NULL,
  name  text COLLATE "C" NOT NULL,
  count bigint NOT NULL CHECK (count > 0),
  PRIMARY KEY (owner, name)
) WITH (fillfactor = 70);

CREATE TABLE items (
  id    bigint PRIMARY KEY,
  owner text COLLATE "C" NOT NULL,
  type  text COLLATE "C" NOT NULL,
  data  bytea NOT NULL
);
CREATE INDEX items_by_owner ON items (owner);

-- Those that committed. Among the deals of one owner, ids rise in the order of committing.
CREATE TABLE deals (
  id      bigint PRIMARY KEY,
  key     text COLLATE "C" NOT NULL UNIQUE,
  attempt bigint NOT NULL,
  reason  text NOT NULL,
  time_ms bigint NOT NULL
);

-- Those that were refused within the last hour, so that one which is sent again gets the same answer.
CREATE TABLE refusals (
  key       text COLLATE "C" NOT NULL,
  attempt   bigint NOT NULL,
  step      bigint NOT NULL,
  shortfall text NOT NULL,
  time_ms   bigint NOT NULL,
  PRIMARY KEY (key, attempt)
);
CREATE INDEX refusals_by_time ON refusals (time_ms);

-- The steps of the deals that committed. Rows are only ever added.
CREATE TABLE ledger (
  deal  bigint NOT NULL,
  step  bigint NOT NULL,
  giver text COLLATE "C",          -- null mints
  taker text COLLATE "C",          -- null burns
  name  text COLLATE "C" NOT NULL, -- a stack's name, or an item's type
  count bigint NOT NULL CHECK (count > 0),
  item  bigint,                    -- null for a stack
  PRIMARY KEY (deal, step)
);
CREATE INDEX ledger_by_giver ON ledger (giver, deal) WHERE giver IS NOT NULL;
CREATE INDEX ledger_by_taker ON ledger (taker, deal) WHERE taker IS NOT NULL;
CREATE INDEX ledger_by_item ON ledger (item, deal) WHERE item IS NOT NULL;
