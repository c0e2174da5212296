ALTER TABLE keys ADD COLUMN sites TEXT NOT NULL DEFAULT '[]';
ALTER TABLE keys ADD COLUMN deny_sites TEXT NOT NULL DEFAULT '[]';
ALTER TABLE keys ADD COLUMN unattended INTEGER NOT NULL DEFAULT 0;

ALTER TABLE audit ADD COLUMN note TEXT NOT NULL DEFAULT '';

CREATE TABLE grants (
  key_name TEXT NOT NULL COLLATE NOCASE, -- * is every key
  origin   TEXT NOT NULL, -- a site rule
  scope    TEXT NOT NULL,
  created  INTEGER NOT NULL,
  PRIMARY KEY (key_name, origin, scope)
) STRICT, WITHOUT ROWID;

-- A later key of the same name starts with none.
CREATE TRIGGER revoke_grants AFTER UPDATE OF revoked ON keys BEGIN
  DELETE FROM grants WHERE key_name = NEW.name;
END;

CREATE TABLE idempotency_keys (
  hash BLOB PRIMARY KEY,
  time INTEGER NOT NULL
) STRICT, WITHOUT ROWID
