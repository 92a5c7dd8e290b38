-- Backups, restores, exports, imports and bulk puts, by account, as JSON; and a queue of those due.
CREATE TABLE transfers (
  scope TEXT NOT NULL, key BLOB NOT NULL, value BLOB NOT NULL,
  PRIMARY KEY (scope, key)
) WITHOUT ROWID;
