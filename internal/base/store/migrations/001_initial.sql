CREATE TABLE keys (
  hash      BLOB PRIMARY KEY,
  name      TEXT NOT NULL COLLATE NOCASE,
  scopes    TEXT NOT NULL, -- JSON arrays
  allow_ip  TEXT NOT NULL,
  files     TEXT NOT NULL,
  rate      INTEGER NOT NULL,
  created   INTEGER NOT NULL, -- Unix milliseconds; 0 is none
  expires   INTEGER NOT NULL,
  last_used INTEGER NOT NULL DEFAULT 0,
  revoked   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX live_key_names ON keys (name) WHERE revoked = 0;

CREATE TABLE audit (
  id       INTEGER PRIMARY KEY,
  time     INTEGER NOT NULL,
  call_id  TEXT NOT NULL,
  key_name TEXT NOT NULL,
  session  TEXT NOT NULL,
  command  TEXT NOT NULL,
  site     TEXT NOT NULL,
  outcome  TEXT NOT NULL,
  duration INTEGER NOT NULL
) STRICT;

CREATE TABLE browsers (
  profile TEXT PRIMARY KEY,
  name    TEXT NOT NULL UNIQUE,
  managed INTEGER NOT NULL,
  paired  INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
  key_name TEXT NOT NULL,
  name     TEXT NOT NULL,
  profile  TEXT NOT NULL,
  run      TEXT NOT NULL, -- tab ids hold for one run of a browser
  current  INTEGER NOT NULL,
  opened   TEXT NOT NULL, -- JSON array
  PRIMARY KEY (key_name, name)
) STRICT;

CREATE TABLE settings (
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT
