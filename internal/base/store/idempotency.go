package store

import (
	"context"
	"time"
)

// UseIdempotencyKey notes a key's hash. It reports false if the key was used within its lifetime.
func (s *Store) UseIdempotencyKey(ctx context.Context, hash []byte, now time.Time, lifetime time.Duration) (bool, error) {
	result, err := s.db.ExecContext(ctx, "INSERT INTO idempotency_keys VALUES (?1, ?2) ON CONFLICT DO UPDATE SET time = ?2 WHERE time < ?3",
		hash, toMillis(now), toMillis(now.Add(-lifetime)))
	if err != nil {
		return false, err
	}
	changed, err := result.RowsAffected()
	return changed == 1, err
}

// FreeIdempotencyKey lets a key be used again.
func (s *Store) FreeIdempotencyKey(ctx context.Context, hash []byte) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM idempotency_keys WHERE hash = ?", hash)
	return err
}

// ExpireIdempotencyKeys forgets the keys that were used before that time.
func (s *Store) ExpireIdempotencyKeys(ctx context.Context, before time.Time) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM idempotency_keys WHERE time < ?", toMillis(before))
	return err
}
