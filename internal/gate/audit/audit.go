// Package audit reads the audit record for the owner, and exports it.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/render/reply"
)

// List gives the newest calls that pass the filters.
func List(ctx context.Context, db *store.Store, p api.ActivityListParams) (result api.ActivityListResult, err error) {
	filter, err := filterOf(p, time.Now())
	if err != nil {
		return result, err
	}
	calls, next, err := db.Records(ctx, filter, cmp.Or(p.Limit, 100))
	if next != 0 {
		result.Cursor = strconv.FormatInt(next, 10)
	}
	result.Calls = calls
	if p.Format != "" {
		result.Calls, result.Text = []api.Activity{}, reply.Export(calls, p.Format, next == 0)
	}
	return result, err
}

// Stream gives what List would, or without a limit all, in pages. It holds two of them, and no transaction between them.
func Stream(ctx context.Context, db *store.Store, p api.ActivityListParams, take func(calls []api.Activity, isFirst bool) error) error {
	const pageSize = 2000
	filter, err := filterOf(p, time.Now())
	if err != nil {
		return err
	}
	// Pages are found from the newest back. That one is kept, since calls may be added meanwhile.
	left := cmp.Or(max(p.Limit, 0), math.MaxInt)
	newest, next, err := db.Records(ctx, filter, min(left, pageSize))
	var older []page
	for left -= pageSize; err == nil && next != 0 && left > 0; left -= pageSize {
		older, filter.Before = append(older, page{next, min(left, pageSize)}), next
		_, next, err = db.Records(ctx, filter, min(left, pageSize))
	}
	for at := len(older) - 1; at >= 0 && err == nil; at-- {
		var calls []api.Activity
		filter.Before = older[at].before
		if calls, _, err = db.Records(ctx, filter, older[at].size); err == nil {
			err = take(calls, at == len(older)-1)
		}
	}
	if err != nil {
		return err
	}
	return take(newest, older == nil)
}

type page struct {
	before int64
	size   int
}

func filterOf(p api.ActivityListParams, now time.Time) (f store.Filter, err error) {
	plain := func(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
	f = store.Filter{
		Key: strings.TrimSpace(p.Key), Session: strings.TrimSpace(p.Session), Command: plain(p.Command),
		Site: strings.TrimSuffix(plain(p.Site), "/"), Outcome: plain(p.Outcome),
	}
	if known, isKnown := api.Lookup(f.Command); isKnown {
		f.Command = known.Name
	}
	// A misspelt outcome would read as if no call had had it.
	if outcomes := append([]api.Code{"ok", "failed", "started"}, api.Codes()...); f.Outcome != "" && !slices.Contains(outcomes, api.Code(f.Outcome)) {
		return f, api.Errorf(api.CodeBadRequest, "%s is no outcome.", words.Quote(p.Outcome)).WithHint("Give one of these: %s.", strings.Trim(fmt.Sprint(outcomes), "[]"))
	}
	if f.Before, err = strconv.ParseInt(cmp.Or(p.Cursor, "0"), 10, 64); err != nil {
		return f, api.Errorf(api.CodeBadRequest, "%s is no cursor.", words.Quote(p.Cursor)).WithHint("Pass the one from the last reply.")
	}
	f.Since, err = timeOf(strings.TrimSpace(p.Since), now)
	return f, err
}

func timeOf(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if age, isAge := words.Duration(text); isAge {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, strings.ToUpper(text), now.Location()); err == nil {
			return at, nil
		}
	}
	return time.Time{}, api.Errorf(api.CodeBadRequest, "%s is no time.", words.Quote(text)).WithHint("Write it as 2h, 7d, 2026-12-01 or 2026-12-01 14:30.")
}
