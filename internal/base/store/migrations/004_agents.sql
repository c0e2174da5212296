-- Providers and agents. kind is "provider" or "agent", and content is JSON.
CREATE TABLE definitions (
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (kind, name)
);

CREATE TABLE runs (
    position     INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL,
    key_name     TEXT NOT NULL,
    summary      TEXT NOT NULL
);

CREATE TABLE run_events (
    run_id  TEXT NOT NULL,
    seq     INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (run_id, seq)
) WITHOUT ROWID;

CREATE TRIGGER runs_take_their_events AFTER DELETE ON runs BEGIN
    DELETE FROM run_events WHERE run_id = old.id;
END;
