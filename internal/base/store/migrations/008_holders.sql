-- Which keys a secret, a routine or a profile is for. The thing itself is a definition of that kind.
CREATE TABLE holders (
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    key_name TEXT NOT NULL,
    PRIMARY KEY (kind, name, key_name)
) WITHOUT ROWID;

CREATE TRIGGER definitions_take_their_holders AFTER DELETE ON definitions BEGIN
    DELETE FROM holders WHERE kind = old.kind AND name = old.name;
END;

-- A key that takes a revoked one's name gets nothing of what that one held.
CREATE TRIGGER new_keys_hold_nothing AFTER INSERT ON keys BEGIN
    DELETE FROM holders WHERE key_name = NEW.name;
END;
