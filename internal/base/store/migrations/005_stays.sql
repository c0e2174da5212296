-- Sessions that have used another node's browser. browser is NODE/NAME, or empty once the session is back; nodes is JSON.
CREATE TABLE stays (
    key_name TEXT NOT NULL,
    name     TEXT NOT NULL,
    browser  TEXT NOT NULL,
    nodes    TEXT NOT NULL,
    used     INTEGER NOT NULL,
    PRIMARY KEY (key_name, name)
) WITHOUT ROWID;
