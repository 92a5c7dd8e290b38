-- A global table's changes, from their commit until its other replicas have them.
CREATE TABLE outbox (
  table_id text COLLATE "C", key bytea, value bytea NOT NULL,
  PRIMARY KEY (table_id, key)
);
