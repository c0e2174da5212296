package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"
)

// Browser is a browser profile that has been paired.
type Browser struct {
	Profile string
	Name    string
	Managed bool
}

// AddBrowser records a pairing.
func (s *Store) AddBrowser(ctx context.Context, b Browser) error {
	_, err := s.db.ExecContext(ctx, "INSERT INTO browsers VALUES (?, ?, ?, ?)", b.Profile, b.Name, b.Managed, toMillis(time.Now()))
	return err
}

// RenameBrowser gives a pairing another name.
func (s *Store) RenameBrowser(ctx context.Context, profile, name string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE browsers SET name = ? WHERE profile = ?", name, profile)
	return err
}

// DeleteBrowser forgets a pairing.
func (s *Store) DeleteBrowser(ctx context.Context, profile string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM browsers WHERE profile = ?", profile)
	return err
}

// Browsers lists the pairings, oldest first.
func (s *Store) Browsers(ctx context.Context) ([]Browser, error) {
	return collect(ctx, s.db, func(rows *sql.Rows) (b Browser, err error) {
		err = rows.Scan(&b.Profile, &b.Name, &b.Managed)
		return b, err
	}, "SELECT profile, name, managed FROM browsers ORDER BY paired")
}

// Session is what a session keeps across a restart of the daemon.
type Session struct {
	Key, Name    string
	Profile, Run string
	// Read is the active tab that it last read while it had no Current one.
	Current, Read int
	Opened        []int
}

// SaveSession adds or replaces a session.
func (s *Store) SaveSession(session Session) error {
	_, err := s.db.Exec("REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
		session.Key, session.Name, session.Profile, session.Run, session.Current, encodedList(session.Opened), session.Read)
	return err
}

// DeleteSession forgets a session.
func (s *Store) DeleteSession(key, name string) error {
	_, err := s.db.Exec("DELETE FROM sessions WHERE key_name = ? AND name = ?", key, name)
	return err
}

// Sessions lists the sessions.
func (s *Store) Sessions(ctx context.Context) ([]Session, error) {
	return collect(ctx, s.db, func(rows *sql.Rows) (session Session, err error) {
		var opened []byte
		if err := rows.Scan(&session.Key, &session.Name, &session.Profile, &session.Run, &session.Current, &opened, &session.Read); err != nil {
			return session, err
		}
		err = json.Unmarshal(opened, &session.Opened)
		return session, err
	}, "SELECT key_name, name, profile, run, current, opened, read FROM sessions")
}
