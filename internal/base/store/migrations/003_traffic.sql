CREATE TABLE traffic_sites (
  profile     TEXT NOT NULL,
  site        TEXT NOT NULL, -- an origin
  watching    INTEGER NOT NULL,
  credentials INTEGER NOT NULL,
  preset      TEXT NOT NULL,
  apis        TEXT NOT NULL, -- a JSON list of origins
  PRIMARY KEY (profile, site)
) STRICT, WITHOUT ROWID;

CREATE TABLE traffic_records (
  profile TEXT NOT NULL,
  site    TEXT NOT NULL,
  account TEXT NOT NULL,
  kind    TEXT NOT NULL, -- endpoint: JSON. credentials: JSON under AES-256-GCM
  name    TEXT NOT NULL, -- an endpoint's method and address, or the origin of credentials
  time    INTEGER NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (profile, site, kind, account, name)
) STRICT
