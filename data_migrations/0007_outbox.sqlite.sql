-- A global table's changes, from their commit until its other replicas have them.
CREATE TABLE outbox (
  table_id TEXT NOT NULL, key BLOB NOT NULL, value BLOB NOT NULL,
  PRIMARY KEY (table_id, key)
);
