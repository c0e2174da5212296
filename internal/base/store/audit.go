package store

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"github.com/tabwire/tabwire/api"
)

// AuditRetention is how many records are kept.
const AuditRetention = 1_000_000

// Audit adds a record and returns its row. It takes no context: a caller's leaving must not lose it.
func (s *Store) Audit(r api.Activity) (int64, error) {
	result, err := s.insertAudit.Exec(toMillis(r.Time), r.CallID, r.Key, r.Session, r.Command, r.Site, r.Outcome, r.Duration, r.Note)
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
func (s *Store) FinishAudit(row int64, r api.Activity) error {
	_, err := s.finishAudit.Exec(r.Site, r.Outcome, r.Duration, r.Note, row)
	return err
}

// Filter picks audit records. An empty field picks any.
type Filter struct {
	Key, Session string
	// Command also picks a family, Site is a part of the origin, and Outcome may be "failed".
	Command, Site, Outcome string
	Since                  time.Time
	// Before is a row from an earlier page.
	Before int64
}

// Records returns the newest records that pass the filter, oldest first. If there are older ones,
// next is the Before that gives them.
func (s *Store) Records(ctx context.Context, f Filter, limit int) (records []api.Activity, next int64, err error) {
	var rowIDs []int64
	records, err = collect(ctx, s.db, func(rows *sql.Rows) (r api.Activity, err error) {
		var row, at int64
		err = rows.Scan(&row, &at, &r.CallID, &r.Key, &r.Session, &r.Command, &r.Site, &r.Outcome, &r.Duration, &r.Note)
		r.Time, rowIDs = fromMillis(at), append(rowIDs, row)
		return r, err
	}, `SELECT id, time, call_id, key_name, session, command, site, outcome, duration, note FROM audit
	    WHERE id < ?1 AND time >= ?2 AND (?3 = '' OR key_name = ?3 COLLATE NOCASE) AND (?4 = '' OR session = ?4)
	      AND (?5 = '' OR instr(command || '.', ?5 || '.') = 1) AND (?6 = '' OR instr(site, ?6) > 0)
	      AND (?7 = '' OR outcome = ?7 OR ?7 = 'failed' AND outcome NOT IN ('ok', 'started'))
	    ORDER BY id DESC LIMIT ?8`,
		cmp.Or(f.Before, math.MaxInt64), toMillis(f.Since), f.Key, f.Session, f.Command, f.Site, f.Outcome, limit+1)
	if len(records) > limit {
		records, next = records[:limit], rowIDs[limit-1]
	}
	slices.Reverse(records)
	return records, next, err
}
