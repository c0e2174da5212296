// Package activity reads the audit record for the owner, and exports it.
package activity

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/store"
	"github.com/tabwire/tabwire/internal/words"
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
	if result.Calls = calls; p.Format != "" {
		result.Calls, result.Text = []api.Activity{}, Export(calls, p.Format, next == 0)
	}
	return result, err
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

// Export writes calls as "jsonl" or "csv".
func Export(calls []api.Activity, format string, withHeader bool) string {
	var out strings.Builder
	// Writing to a Builder cannot fail.
	if format == "jsonl" {
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		for _, call := range calls {
			_ = encoder.Encode(call)
		}
		return out.String()
	}
	table := csv.NewWriter(&out)
	if withHeader {
		_ = table.Write([]string{"time", "id", "key", "session", "command", "site", "outcome", "duration", "note"})
	}
	for _, c := range calls {
		_ = table.Write([]string{
			c.Time.Format(time.RFC3339Nano), c.CallID, cell(c.Key), cell(c.Session), cell(c.Command), cell(c.Site), c.Outcome,
			strconv.FormatInt(c.Duration, 10), cell(c.Note),
		})
	}
	table.Flush()
	return out.String()
}

// cell keeps a spreadsheet from taking text for a formula. Some split a line at semicolons, so a
// formula could also begin after one.
func cell(text string) string {
	var out strings.Builder
	atStart := true
	for _, r := range text {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			out.WriteByte('\'')
		}
		if !unicode.IsPrint(r) {
			r = unicode.ReplacementChar
		}
		out.WriteRune(r)
		atStart = r == ';' || atStart && (r == ' ' || r == '"')
	}
	return out.String()
}
