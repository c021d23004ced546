CREATE TABLE flyway_schema_history (
  installed_rank integer PRIMARY KEY,
  version        text,
  description    text NOT NULL,
  type           text NOT NULL,
  script         text NOT NULL,
  checksum       integer,
  installed_by   text NOT NULL,
  installed_on   timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  execution_time integer NOT NULL,
  success        boolean NOT NULL
);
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
CREATE TABLE counters (
  name TEXT PRIMARY KEY,
  last INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE accounts (
  name       TEXT PRIMARY KEY,
  created_ms INTEGER NOT NULL
, normal_name TEXT) STRICT, WITHOUT ROWID;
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
CREATE INDEX ledger_by_item ON ledger (item, deal) WHERE item IS NOT NULL;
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
CREATE TABLE holder_deals (
  holder TEXT NOT NULL,
  deal   INTEGER NOT NULL,
  PRIMARY KEY (holder, deal)
) STRICT, WITHOUT ROWID;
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
INSERT INTO flyway_schema_history VALUES (1, '1', 'store', 'SQL', 'V1__store.sql', -1202646169, '', '2026-01-01 00:00:00', 0, 1);
INSERT INTO flyway_schema_history VALUES (2, '2', 'identity', 'SQL', 'V2__identity.sql', -1033230017, '', '2026-01-01 00:00:00', 0, 1);
INSERT INTO flyway_schema_history VALUES (3, '3', 'world', 'SQL', 'V3__world.sql', -1772156113, '', '2026-01-01 00:00:00', 0, 1);
INSERT INTO store VALUES (1, X'7468697274792D74776F2062797465732C20616E64206E6F207365637265742E');
INSERT INTO counters VALUES ('deal_ids', 3);
INSERT INTO counters VALUES ('indexed_deals', 0);
INSERT INTO counters VALUES ('item_ids', 2);
INSERT INTO accounts VALUES ('guest:bob', 200, 'guest:bob');
INSERT INTO accounts VALUES ('token:ann', 100, 'token:ann');
INSERT INTO characters VALUES (1, 'token:ann', 'Éa🦉', 1, 0, 100);
INSERT INTO characters VALUES (2, 'guest:bob', 'bob', 1, 0, 200);
INSERT INTO characters VALUES (3, 'token:ann', 'Alt', 2, 0, 300);
INSERT INTO bans VALUES ('guest:bob', 'it''s rude', 3000);
INSERT INTO commands VALUES ('refund-1', 'game.Refund', '{"gold":1}', 4000, '::1', NULL, '{}');
INSERT INTO saves VALUES ('character:1', 7, 1, 2000, X'0A0563727970741201611A3609000000000000F83F1100000000000000C0190000000000000840219A9999999999B93F299A9999999999C93F31333333333333D33F22280A0A67616D652E5468696E671202085A1A1208A846120967616D652E57616B651A020801200328022804321B0805120A67616D652E5468696E671A021001214D0000000000000038D00F');
INSERT INTO saves VALUES ('group:guild/Owls', 7, 1, 2000, X'0A280A0A67616D652E5468696E671202085A1A1208A846120967616D652E57616B651A02080120032802121001000000000000000200000000000000');
INSERT INTO saves VALUES ('zone:-1,2@crypt/a', 7, 1, 2000, X'0A77090900000000000000123609000000000000F83F1100000000000000C0190000000000000840219A9999999999B93F299A9999999999C93F31333333333333D33F1A280A0A67616D652E5468696E671202085A1A1208A846120967616D652E57616B651A0208012003280220012A080100000000000000120A080510081801200228011A0464656E73');
INSERT INTO members VALUES ('group:guild/Owls', 1);
INSERT INTO members VALUES ('group:guild/Owls', 2);
INSERT INTO purses VALUES ('character:1', 2);
INSERT INTO purses VALUES ('character:2', 1);
INSERT INTO purses VALUES ('group:guild/Owls', 1);
INSERT INTO stacks VALUES ('character:1', 'gold', 5000000000);
INSERT INTO stacks VALUES ('character:2', 'gold', 1);
INSERT INTO stacks VALUES ('group:guild/Owls', 'gold', 20);
INSERT INTO items VALUES (1, 'character:1', 'game.Sword', X'00FF27');
INSERT INTO items VALUES (2, 'group:guild/Owls', 'game.Sword', X'00FF27');
INSERT INTO deals VALUES (1, 'loot', 1, 'for loot', 1000);
INSERT INTO deals VALUES (2, 'dues', 1, 'for dues', 1000);
INSERT INTO deals VALUES (3, 'refund', 1, 'for refund', 1000);
INSERT INTO refusals VALUES ('debt', 1, 0, 'NOT_HELD', 1000);
INSERT INTO ledger VALUES (1, 0, NULL, 'character:1', 'gold', 5000000030, NULL);
INSERT INTO ledger VALUES (1, 1, NULL, 'character:1', 'game.Sword', 1, 1);
INSERT INTO ledger VALUES (1, 2, NULL, 'character:1', 'game.Sword', 1, 2);
INSERT INTO ledger VALUES (2, 0, 'character:1', 'group:guild/Owls', 'gold', 20, NULL);
INSERT INTO ledger VALUES (2, 1, 'character:1', NULL, 'gold', 10, NULL);
INSERT INTO ledger VALUES (2, 2, 'character:1', 'group:guild/Owls', 'game.Sword', 1, 2);
INSERT INTO ledger VALUES (3, 0, NULL, 'character:2', 'gold', 1, NULL);
INSERT INTO search_terms VALUES ('ANN', 1);
INSERT INTO search_terms VALUES ('EA🦉', 1);
INSERT INTO search_terms VALUES ('BOB', 2);
INSERT INTO search_terms VALUES ('ALT', 3);
INSERT INTO search_terms VALUES ('ANN', 3);
