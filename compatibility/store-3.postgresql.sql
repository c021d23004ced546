CREATE SCHEMA plesio;
CREATE TABLE plesio.accounts (
    name text NOT NULL COLLATE pg_catalog."C",
    created_ms bigint NOT NULL,
    normal_name text COLLATE pg_catalog."C"
);
CREATE TABLE plesio.bans (
    account text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    time_ms bigint NOT NULL
);
CREATE TABLE plesio.characters (
    id bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    ordinal bigint NOT NULL,
    login bigint DEFAULT 0 NOT NULL,
    created_ms bigint NOT NULL
);
CREATE TABLE plesio.commands (
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    body text NOT NULL,
    time_ms bigint NOT NULL,
    source text NOT NULL,
    refusal text,
    reply text
);
CREATE TABLE plesio.commit_counts (
    node bigint NOT NULL,
    slot integer NOT NULL,
    commits bigint NOT NULL
)
WITH (fillfactor='50');
CREATE SEQUENCE plesio.deal_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE plesio.deals (
    id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    attempt bigint NOT NULL,
    reason text NOT NULL,
    time_ms bigint NOT NULL
);
CREATE TABLE plesio.deleted_characters (
    owner text NOT NULL COLLATE pg_catalog."C",
    account text NOT NULL COLLATE pg_catalog."C",
    time_ms bigint NOT NULL,
    source text NOT NULL,
    reason text NOT NULL
);
CREATE TABLE plesio.doors (
    world text NOT NULL COLLATE pg_catalog."C",
    x integer NOT NULL,
    y integer NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    blocked integer NOT NULL,
    saved bigint NOT NULL
);
CREATE TABLE plesio.first_starts (
    world text NOT NULL COLLATE pg_catalog."C",
    min_x double precision NOT NULL,
    min_y double precision NOT NULL,
    max_x double precision NOT NULL,
    max_y double precision NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE plesio.flyway_schema_history (
    installed_rank integer NOT NULL,
    version text,
    description text NOT NULL,
    type text NOT NULL,
    script text NOT NULL,
    checksum integer,
    installed_by text NOT NULL,
    installed_on timestamp without time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE plesio.game (
    id integer NOT NULL,
    name text NOT NULL,
    kinds text NOT NULL,
    zone_size double precision NOT NULL,
    CONSTRAINT game_id_check CHECK ((id = 1))
);
CREATE SEQUENCE plesio.item_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE plesio.items (
    id bigint NOT NULL,
    owner text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    data bytea NOT NULL
);
CREATE TABLE plesio.ledger (
    deal bigint NOT NULL,
    step bigint NOT NULL,
    giver text COLLATE pg_catalog."C",
    taker text COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL,
    item bigint,
    CONSTRAINT ledger_count_check CHECK ((count > 0))
);
CREATE TABLE plesio.members (
    owner text NOT NULL COLLATE pg_catalog."C",
    member bigint NOT NULL
);
CREATE TABLE plesio.nodes (
    uid bigint NOT NULL,
    address text NOT NULL COLLATE pg_catalog."C",
    member integer DEFAULT 0 NOT NULL,
    doubted integer DEFAULT 0 NOT NULL
);
CREATE TABLE plesio.npcs (
    owner text NOT NULL COLLATE pg_catalog."C",
    world text NOT NULL COLLATE pg_catalog."C",
    strip bigint NOT NULL,
    x double precision NOT NULL,
    y double precision NOT NULL,
    data bytea,
    removed integer NOT NULL,
    expiry_ms bigint
)
WITH (fillfactor='70');
CREATE TABLE plesio.pins (
    world text NOT NULL COLLATE pg_catalog."C",
    min_x double precision NOT NULL,
    min_y double precision NOT NULL,
    max_x double precision NOT NULL,
    max_y double precision NOT NULL
);
CREATE TABLE plesio.purses (
    owner text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE plesio.record_counts (
    tab text NOT NULL COLLATE pg_catalog."C",
    level integer NOT NULL,
    bucket bigint NOT NULL,
    size bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE plesio.records (
    id text NOT NULL COLLATE pg_catalog."C",
    tab text NOT NULL COLLATE pg_catalog."C",
    owner bigint NOT NULL,
    score bigint NOT NULL,
    revision bigint NOT NULL,
    version integer NOT NULL,
    oldest_compatible integer NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE plesio.refusals (
    key text NOT NULL COLLATE pg_catalog."C",
    attempt bigint NOT NULL,
    step bigint NOT NULL,
    shortfall text NOT NULL,
    time_ms bigint NOT NULL
);
CREATE TABLE plesio.rollbacks (
    number bigint NOT NULL,
    time_ms bigint NOT NULL
);
CREATE TABLE plesio.saves (
    owner text NOT NULL COLLATE pg_catalog."C",
    epoch bigint NOT NULL,
    revision bigint,
    saved_ms bigint,
    data bytea
)
WITH (fillfactor='70');
CREATE TABLE plesio.search_terms (
    term text NOT NULL COLLATE pg_catalog."C",
    character_id bigint NOT NULL
);
CREATE TABLE plesio.stacks (
    owner text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL,
    CONSTRAINT stacks_count_check CHECK ((count > 0))
)
WITH (fillfactor='70');
CREATE TABLE plesio.store (
    id integer NOT NULL,
    secret bytea NOT NULL,
    CONSTRAINT store_id_check CHECK ((id = 1))
);
INSERT INTO plesio.accounts VALUES ('token:ann', 100, 'token:ann');
INSERT INTO plesio.accounts VALUES ('guest:bob', 200, 'guest:bob');
INSERT INTO plesio.bans VALUES ('guest:bob', 'it''s rude', 3000);
INSERT INTO plesio.characters VALUES (1, 'token:ann', 'Éa🦉', 1, 0, 100);
INSERT INTO plesio.characters VALUES (2, 'guest:bob', 'bob', 1, 0, 200);
INSERT INTO plesio.characters VALUES (3, 'token:ann', 'Alt', 2, 0, 300);
INSERT INTO plesio.commands VALUES ('refund-1', 'game.Refund', '{"gold":1}', 4000, '::1', NULL, '{}');
INSERT INTO plesio.deals VALUES (1, 'loot', 1, 'for loot', 1000);
INSERT INTO plesio.deals VALUES (2, 'dues', 1, 'for dues', 1000);
INSERT INTO plesio.deals VALUES (3, 'refund', 1, 'for refund', 1000);
INSERT INTO plesio.flyway_schema_history VALUES (1, '1', 'store', 'SQL', 'V1__store.sql', -173249912, '', '2026-01-01 00:00:00', 0, true);
INSERT INTO plesio.flyway_schema_history VALUES (2, '2', 'identity', 'SQL', 'V2__identity.sql', 805607815, '', '2026-01-01 00:00:00', 0, true);
INSERT INTO plesio.flyway_schema_history VALUES (3, '3', 'world', 'SQL', 'V3__world.sql', 1862696088, '', '2026-01-01 00:00:00', 0, true);
INSERT INTO plesio.items VALUES (1, 'character:1', 'game.Sword', '\x00ff27');
INSERT INTO plesio.items VALUES (2, 'group:guild/Owls', 'game.Sword', '\x00ff27');
INSERT INTO plesio.ledger VALUES (1, 0, NULL, 'character:1', 'gold', 5000000030, NULL);
INSERT INTO plesio.ledger VALUES (1, 1, NULL, 'character:1', 'game.Sword', 1, 1);
INSERT INTO plesio.ledger VALUES (1, 2, NULL, 'character:1', 'game.Sword', 1, 2);
INSERT INTO plesio.ledger VALUES (2, 0, 'character:1', 'group:guild/Owls', 'gold', 20, NULL);
INSERT INTO plesio.ledger VALUES (2, 1, 'character:1', NULL, 'gold', 10, NULL);
INSERT INTO plesio.ledger VALUES (2, 2, 'character:1', 'group:guild/Owls', 'game.Sword', 1, 2);
INSERT INTO plesio.ledger VALUES (3, 0, NULL, 'character:2', 'gold', 1, NULL);
INSERT INTO plesio.members VALUES ('group:guild/Owls', 1);
INSERT INTO plesio.members VALUES ('group:guild/Owls', 2);
INSERT INTO plesio.purses VALUES ('character:1', 2);
INSERT INTO plesio.purses VALUES ('group:guild/Owls', 1);
INSERT INTO plesio.purses VALUES ('character:2', 1);
INSERT INTO plesio.refusals VALUES ('debt', 1, 0, 'NOT_HELD', 1000);
INSERT INTO plesio.saves VALUES ('character:1', 7, 1, 2000, '\x0a0563727970741201611a3609000000000000f83f1100000000000000c0190000000000000840219a9999999999b93f299a9999999999c93f31333333333333d33f22280a0a67616d652e5468696e671202085a1a1208a846120967616d652e57616b651a020801200328022804321b0805120a67616d652e5468696e671a021001214d0000000000000038d00f');
INSERT INTO plesio.saves VALUES ('group:guild/Owls', 7, 1, 2000, '\x0a280a0a67616d652e5468696e671202085a1a1208a846120967616d652e57616b651a02080120032802121001000000000000000200000000000000');
INSERT INTO plesio.saves VALUES ('zone:-1,2@crypt/a', 7, 1, 2000, '\x0a77090900000000000000123609000000000000f83f1100000000000000c0190000000000000840219a9999999999b93f299a9999999999c93f31333333333333d33f1a280a0a67616d652e5468696e671202085a1a1208a846120967616d652e57616b651a0208012003280220012a080100000000000000120a080510081801200228011a0464656e73');
INSERT INTO plesio.search_terms VALUES ('EA🦉', 1);
INSERT INTO plesio.search_terms VALUES ('ANN', 1);
INSERT INTO plesio.search_terms VALUES ('BOB', 2);
INSERT INTO plesio.search_terms VALUES ('ALT', 3);
INSERT INTO plesio.search_terms VALUES ('ANN', 3);
INSERT INTO plesio.stacks VALUES ('character:1', 'gold', 5000000000);
INSERT INTO plesio.stacks VALUES ('group:guild/Owls', 'gold', 20);
INSERT INTO plesio.stacks VALUES ('character:2', 'gold', 1);
INSERT INTO plesio.store VALUES (1, '\x7468697274792d74776f2062797465732c20616e64206e6f207365637265742e');
SELECT pg_catalog.setval('plesio.deal_ids', 3, true);
SELECT pg_catalog.setval('plesio.item_ids', 2, true);
ALTER TABLE ONLY plesio.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY plesio.bans
    ADD CONSTRAINT bans_pkey PRIMARY KEY (account);
ALTER TABLE ONLY plesio.characters
    ADD CONSTRAINT characters_account_name_key UNIQUE (account, name);
ALTER TABLE ONLY plesio.characters
    ADD CONSTRAINT characters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY plesio.commands
    ADD CONSTRAINT commands_pkey PRIMARY KEY (key);
ALTER TABLE ONLY plesio.commit_counts
    ADD CONSTRAINT commit_counts_pkey PRIMARY KEY (node, slot);
ALTER TABLE ONLY plesio.deals
    ADD CONSTRAINT deals_key_key UNIQUE (key);
ALTER TABLE ONLY plesio.deals
    ADD CONSTRAINT deals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY plesio.deleted_characters
    ADD CONSTRAINT deleted_characters_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY plesio.doors
    ADD CONSTRAINT doors_pkey PRIMARY KEY (world, x, y, width, height);
ALTER TABLE ONLY plesio.first_starts
    ADD CONSTRAINT first_starts_pkey PRIMARY KEY (world, min_x, min_y, max_x, max_y, name);
ALTER TABLE ONLY plesio.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pkey PRIMARY KEY (installed_rank);
ALTER TABLE ONLY plesio.game
    ADD CONSTRAINT game_pkey PRIMARY KEY (id);
ALTER TABLE ONLY plesio.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (id);
ALTER TABLE ONLY plesio.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (deal, step);
ALTER TABLE ONLY plesio.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (owner, member);
ALTER TABLE ONLY plesio.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (uid);
ALTER TABLE ONLY plesio.npcs
    ADD CONSTRAINT npcs_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY plesio.pins
    ADD CONSTRAINT pins_pkey PRIMARY KEY (world, min_x, min_y, max_x, max_y);
ALTER TABLE ONLY plesio.purses
    ADD CONSTRAINT purses_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY plesio.record_counts
    ADD CONSTRAINT record_counts_pkey PRIMARY KEY (tab, level, bucket);
ALTER TABLE ONLY plesio.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (id);
ALTER TABLE ONLY plesio.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (key, attempt);
ALTER TABLE ONLY plesio.rollbacks
    ADD CONSTRAINT rollbacks_pkey PRIMARY KEY (number);
ALTER TABLE ONLY plesio.saves
    ADD CONSTRAINT saves_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY plesio.search_terms
    ADD CONSTRAINT search_terms_pkey PRIMARY KEY (term, character_id);
ALTER TABLE ONLY plesio.stacks
    ADD CONSTRAINT stacks_pkey PRIMARY KEY (owner, name);
ALTER TABLE ONLY plesio.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (id);
CREATE INDEX accounts_by_normal_name ON plesio.accounts USING btree (normal_name);
CREATE INDEX characters_by_name ON plesio.characters USING btree (lower(name), id);
CREATE INDEX commands_by_time ON plesio.commands USING btree (time_ms);
CREATE INDEX deleted_characters_by_account ON plesio.deleted_characters USING btree (account);
CREATE INDEX deleted_characters_by_time ON plesio.deleted_characters USING btree (time_ms, owner);
CREATE INDEX items_by_owner ON plesio.items USING btree (owner);
CREATE INDEX ledger_by_giver ON plesio.ledger USING btree (giver, deal) WHERE (giver IS NOT NULL);
CREATE INDEX ledger_by_item ON plesio.ledger USING btree (item, deal) WHERE (item IS NOT NULL);
CREATE INDEX ledger_by_taker ON plesio.ledger USING btree (taker, deal) WHERE (taker IS NOT NULL);
CREATE INDEX members_by_member ON plesio.members USING btree (member);
CREATE INDEX npcs_by_expiry ON plesio.npcs USING btree (expiry_ms) WHERE (expiry_ms IS NOT NULL);
CREATE INDEX npcs_by_position ON plesio.npcs USING btree (world, strip, y) WHERE (expiry_ms IS NULL);
CREATE INDEX records_by_owner ON plesio.records USING btree (owner) WHERE (owner <> 0);
CREATE INDEX records_by_score ON plesio.records USING btree (tab, score, id);
CREATE INDEX refusals_by_time ON plesio.refusals USING btree (time_ms);
CREATE INDEX search_terms_by_character ON plesio.search_terms USING btree (character_id);
ALTER TABLE ONLY plesio.bans
    ADD CONSTRAINT bans_account_fkey FOREIGN KEY (account) REFERENCES plesio.accounts(name);
ALTER TABLE ONLY plesio.characters
    ADD CONSTRAINT characters_account_fkey FOREIGN KEY (account) REFERENCES plesio.accounts(name);
ALTER TABLE ONLY plesio.search_terms
    ADD CONSTRAINT search_terms_character_id_fkey FOREIGN KEY (character_id) REFERENCES plesio.characters(id) ON DELETE CASCADE;
