-- Backups, restores, exports, imports and bulk puts, by account, as JSON; and a queue of those due.
CREATE TABLE transfers (
  scope text COLLATE "C", key bytea, value bytea NOT NULL,
  PRIMARY KEY (scope, key)
);
