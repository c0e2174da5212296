package store

import (
	"context"
	"database/sql"
	"time"
)

// AuditRetention is how many records are kept.
const AuditRetention = 1_000_000

// Record is one call in the audit log. It holds no parameter and no result, so no secret.
type Record struct {
	Time    time.Time `json:"time"`
	CallID  string    `json:"id"`
	Key     string    `json:"key"`
	Session string    `json:"session"`
	Command string    `json:"command"`
	// Site is an origin.
	Site string `json:"site"`
	// Outcome is "ok", an error code, or "started" for a call whose end is not known.
	Outcome  string `json:"outcome"`
	Duration int64  `json:"duration"`
}

func (s *Store) prepareAudit(ctx context.Context) (err error) {
	if s.insertAudit, err = s.db.PrepareContext(ctx, "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"); err != nil {
		return err
	}
	s.finishAudit, err = s.db.PrepareContext(ctx, "UPDATE audit SET site = ?, outcome = ?, duration = ? WHERE id = ?")
	return err
}

// Audit adds a record and returns its row. It takes no context: a caller's leaving must not lose it.
func (s *Store) Audit(r Record) (int64, error) {
	result, err := s.insertAudit.Exec(toMillis(r.Time), r.CallID, r.Key, r.Session, r.Command, r.Site, r.Outcome, r.Duration)
	if err != nil {
		return 0, err
	}
	row, err := result.LastInsertId()
	if err == nil && row%1000 == 0 {
		_, err = s.db.Exec("DELETE FROM audit WHERE id <= ?", row-AuditRetention)
	}
	return row, err
}

// FinishAudit completes a record that was added when its call began.
func (s *Store) FinishAudit(row int64, r Record) error {
	_, err := s.finishAudit.Exec(r.Site, r.Outcome, r.Duration, row)
	return err
}

// Records returns the newest records, oldest first.
func (s *Store) Records(ctx context.Context, limit int) ([]Record, error) {
	return collect(ctx, s.db, func(rows *sql.Rows) (r Record, err error) {
		var at int64
		err = rows.Scan(&at, &r.CallID, &r.Key, &r.Session, &r.Command, &r.Site, &r.Outcome, &r.Duration)
		r.Time = fromMillis(at)
		return r, err
	}, `SELECT time, call_id, key_name, session, command, site, outcome, duration
	    FROM (SELECT * FROM audit ORDER BY id DESC LIMIT ?) ORDER BY id`, limit)
}
