-- A key that takes a revoked one's name does not get its transcripts. An admin still sees them.
CREATE TRIGGER new_keys_start_without_runs AFTER INSERT ON keys BEGIN
    UPDATE runs SET key_name = key_name || ' (earlier)' WHERE key_name = NEW.name;
END;
