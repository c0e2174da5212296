package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

const keyColumns = "name, scopes, allow_ip, files, rate, created, expires, last_used, revoked, sites, deny_sites, unattended"

// AddKey stores a key under its hash. It reports false if a key that is not revoked has the name.
func (s *Store) AddKey(ctx context.Context, hash []byte, key api.Key) (bool, error) {
	result, err := s.synced.ExecContext(ctx, "INSERT OR IGNORE INTO keys (hash, "+keyColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, 0, ?, ?, ?)",
		hash, key.Name, encodedList(key.Scopes), encodedList(key.AllowIP), encodedList(key.Files), key.Rate, toMillis(key.Created), toMillis(key.Expires),
		encodedList(key.Sites), encodedList(key.DenySites), key.Unattended)
	if err != nil {
		return false, err
	}
	added, err := result.RowsAffected()
	return added == 1, err
}

// KeyByHash returns the key with that hash, if there is one.
func (s *Store) KeyByHash(ctx context.Context, hash []byte) (api.Key, bool, error) {
	rows, err := s.keyByHash.QueryContext(ctx, hash)
	if err != nil {
		return api.Key{}, false, err
	}
	keys, err := scanAll(rows, scanKey)
	if len(keys) == 0 {
		return api.Key{}, false, err
	}
	return keys[0], true, nil
}

// Keys lists the keys that are not revoked.
func (s *Store) Keys(ctx context.Context) ([]api.Key, error) {
	return collect(ctx, s.db, scanKey, "SELECT "+keyColumns+" FROM keys WHERE revoked = 0 ORDER BY created")
}

// RevokeKey revokes the key with that name and returns it, or nothing if there is none.
func (s *Store) RevokeKey(ctx context.Context, name string, now time.Time) ([]api.Key, error) {
	return collect(ctx, s.synced, scanKey, "UPDATE keys SET revoked = ? WHERE name = ? AND revoked = 0 RETURNING "+keyColumns, toMillis(now), name)
}

// RestoreKey takes back the revocation that was made at that time, unless another key has the name by now.
func (s *Store) RestoreKey(ctx context.Context, name string, revoked time.Time) error {
	restored, err := collect(ctx, s.synced, scanKey, "UPDATE OR IGNORE keys SET revoked = 0 WHERE name = ? AND revoked = ? RETURNING "+keyColumns, name, toMillis(revoked))
	if err == nil && len(restored) == 0 {
		return api.Errorf(api.CodeBadRequest, "Another key has the name %q now.", name)
	}
	return err
}

// TouchKey records a key's use.
func (s *Store) TouchKey(ctx context.Context, hash []byte, now time.Time) error {
	_, err := s.db.ExecContext(ctx, "UPDATE keys SET last_used = ? WHERE hash = ?", toMillis(now), hash)
	return err
}

func scanKey(rows *sql.Rows) (key api.Key, err error) {
	var scopes, allowIP, files, sites, denySites []byte
	var created, expires, lastUsed, revoked int64
	if err := rows.Scan(&key.Name, &scopes, &allowIP, &files, &key.Rate, &created, &expires, &lastUsed, &revoked, &sites, &denySites, &key.Unattended); err != nil {
		return key, err
	}
	key.Created, key.Expires, key.LastUsed, key.Revoked = fromMillis(created), fromMillis(expires), fromMillis(lastUsed), fromMillis(revoked)
	return key, errors.Join(json.Unmarshal(scopes, &key.Scopes), json.Unmarshal(allowIP, &key.AllowIP), json.Unmarshal(files, &key.Files),
		json.Unmarshal(sites, &key.Sites), json.Unmarshal(denySites, &key.DenySites))
}

func encodedList[T ~string | int](list []T) string {
	return words.JSON(append([]T{}, list...))
}
