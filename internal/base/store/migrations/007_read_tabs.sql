-- The active tab that a session last read, to which its actions go.
ALTER TABLE sessions ADD COLUMN read INTEGER NOT NULL DEFAULT 0;
