package audit

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestFiltersAndPagesLoseNothing(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	expect.OK(t, err)
	defer db.Close()
	for i, call := range []api.Activity{
		{Key: "desk", Command: "tab.list", Outcome: "ok", Time: time.Now().Add(-48 * time.Hour)},
		{Key: "desk", Command: "tab.close", Outcome: "forbidden", Site: "https://bank.test", Time: time.Now()},
		{Key: "local", Command: "table", Session: "cli", Outcome: "unknown_command", Time: time.Now()},
		{Key: "local", Command: "snapshot", Outcome: "started", Site: "https://shop.test", Time: time.Now()},
	} {
		call.CallID = fmt.Sprint(i)
		_, err := db.Audit(call)
		expect.OK(t, err)
	}
	for want, p := range map[string]api.ActivityListParams{
		"0123": {}, "01": {Key: "Desk", Command: "Tab"}, "3": {Command: "read_page"}, "12": {Outcome: "failed"},
		"1": {Site: "https://Bank.test/"}, "2": {Session: "cli"}, "123": {Since: "1d"}, "": {Site: "%"},
	} {
		for p.Limit = 1; p.Limit < 5; p.Limit++ {
			got := ""
			for p.Cursor = ""; ; {
				page, err := List(t.Context(), db, p)
				expect.OK(t, err)
				for i := range page.Calls {
					got = page.Calls[len(page.Calls)-1-i].CallID + got
				}
				if p.Cursor = page.Cursor; p.Cursor == "" {
					break
				}
			}
			expect.Equal(t, got, want)
		}
	}
	_, err = List(t.Context(), db, api.ActivityListParams{Since: "last week"})
	expect.Failure(t, err, api.CodeBadRequest, "last week")
	_, err = List(t.Context(), db, api.ActivityListParams{Outcome: "denyed"})
	expect.Failure(t, err, api.CodeBadRequest, "denyed", " denied ")
}

func FuzzTimeOf(f *testing.F) {
	for _, seed := range []string{"2h", "7d", "2026-12-01", "2026-12-01 14:30", "1e99d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := timeOf(text, time.Now()); err != nil {
			expect.Failure(t, err, api.CodeBadRequest)
		}
	})
}

func TestAStreamHasTheNewestCallsInOrderInSmallPages(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	expect.OK(t, err)
	defer db.Close()
	const all = 4500
	for i := range all {
		_, err := db.Audit(api.Activity{Duration: int64(i), Time: time.Now()})
		expect.OK(t, err)
	}
	for limit, count := range map[int]int{-1: all, 0: all, 1: 1, 2000: 2000, 2001: 2001, 4000: 4000, 9000: all} {
		next := all - count
		expect.OK(t, Stream(t.Context(), db, api.ActivityListParams{Limit: limit}, func(calls []api.Activity, isFirst bool) error {
			expect.Equal(t, []bool{isFirst, len(calls) <= 2000}, []bool{next == all-count, true})
			for _, call := range calls {
				expect.Equal(t, int(call.Duration), next)
				next++
			}
			return nil
		}))
		expect.Equal(t, next, all)
	}
}
