package store

import (
	"context"
	"database/sql"
	"encoding/json"
)

// The kinds of definition.
const (
	KindProvider = "provider"
	KindAgent    = "agent"
)

// Define adds or replaces a definition, which keeps its place in the order.
func (s *Store) Define(ctx context.Context, kind, name string, content any) error {
	_, err := s.synced.ExecContext(ctx, "INSERT INTO definitions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET content = excluded.content", kind, name, encoded(content))
	return err
}

// Undefine deletes a definition.
func (s *Store) Undefine(ctx context.Context, kind, name string) error {
	_, err := s.synced.ExecContext(ctx, "DELETE FROM definitions WHERE kind = ? AND name = ?", kind, name)
	return err
}

// Definitions lists those of a kind, oldest first.
func Definitions[T any](ctx context.Context, s *Store, kind string) ([]T, error) {
	return collect(ctx, s.db, scanJSON[T], "SELECT content FROM definitions WHERE kind = ? ORDER BY rowid", kind)
}

func encoded(value any) string {
	text, _ := json.Marshal(value) // the structs that are stored have no field that can fail
	return string(text)
}

func scanJSON[T any](rows *sql.Rows) (value T, err error) {
	var content []byte
	if err = rows.Scan(&content); err == nil {
		err = json.Unmarshal(content, &value)
	}
	return value, err
}
