package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"
)

// Stay is where in a fleet a session works.
type Stay struct {
	// Browser is empty while it works on this node.
	Browser string
	// Nodes are all others that it has been on.
	Nodes []string
	// IsAging says that it should be saved again, so that it is not taken for idle.
	IsAging bool
}

// Stay is the zero value for a session that has never left this node.
func (s *Store) Stay(ctx context.Context, key, session string) (stay Stay, err error) {
	var nodes []byte
	err = s.db.QueryRowContext(ctx, "SELECT browser, nodes, used < ? FROM stays WHERE key_name = ? AND name = ?", toMillis(time.Now().Add(-time.Minute)), key, session).
		Scan(&stay.Browser, &nodes, &stay.IsAging)
	if errors.Is(err, sql.ErrNoRows) {
		return stay, nil
	} else if err == nil {
		err = json.Unmarshal(nodes, &stay.Nodes)
	}
	return stay, err
}

// SaveStay adds or replaces one.
func (s *Store) SaveStay(ctx context.Context, key, session string, stay Stay) error {
	_, err := s.db.ExecContext(ctx, "REPLACE INTO stays VALUES (?, ?, ?, ?, ?)", key, session, stay.Browser, encodedList(stay.Nodes), toMillis(time.Now()))
	return err
}

// DeleteStay forgets one.
func (s *Store) DeleteStay(ctx context.Context, key, session string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM stays WHERE key_name = ? AND name = ?", key, session)
	return err
}

// ExpireStays forgets those that were last used before that time.
func (s *Store) ExpireStays(ctx context.Context, before time.Time) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM stays WHERE used < ?", toMillis(before))
	return err
}
