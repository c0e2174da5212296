package commands

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

// cursorCost is the most tokens that a cursorNote takes.
const cursorCost = 30

const marksCost = 20

// reading is a text that is handed out in parts. It is kept as it was, so that the parts fit
// together although the page moves on.
type reading struct {
	id  string
	key string
	tab browser.TabKey
	api.Navigation

	mu   sync.Mutex
	text string
	// Until a snapshot's rest has been read, walk says how to, and shown what to leave out.
	walk  *wire.WalkParams
	shown []string
}

// headerCost leaves room for what MCP and the CLI add: the title and URL, and the marks around page content.
func (r *reading) headerCost(budget int) int {
	return min(snapshot.Tokens(snapshot.Header(r.tab.ID, r.Navigation)+"\n")+marksCost, budget/2)
}

func (r *reading) result(text, cursor string) api.TextResult {
	return api.TextResult{Text: text, Cursor: cursor, TabID: r.tab.ID, URL: r.URL, Title: r.Title}
}

func cursorNote(cursor string) string { return fmt.Sprintf("(There is more: cursor %q)", cursor) }

func (t *Tools) cursorAt(r *reading, offset int) string {
	if r.id == "" {
		r.id = home.RandomHex()[:6]
		t.readings.Set(r.id, r, ttlcache.DefaultTTL)
	}
	return fmt.Sprintf("%s-%d", r.id, offset)
}

// page returns the part of a reading that starts at the offset.
func (t *Tools) page(r *reading, offset, budget int) api.TextResult {
	rest, room := r.text[offset:], budget-r.headerCost(budget)
	if len(snapshot.Take(rest, room)) == len(rest) {
		return r.result(strings.TrimSuffix(rest, "\n"), "")
	}
	part := snapshot.Take(rest, room-cursorCost)
	cursor := t.cursorAt(r, offset+len(part))
	return r.result(strings.TrimSuffix(part, "\n")+"\n"+cursorNote(cursor), cursor)
}

func (t *Tools) readOn(ctx context.Context, call *gate.Call, cursor string, budget int, p api.Page) (api.TextResult, error) {
	expired := api.Errorf(api.CodeNotFound, "The cursor %s is unknown, or its page is gone.", words.Quote(cursor)).WithHint("Read the page again without a cursor.")
	id, number, _ := strings.Cut(strings.Trim(cursor, `" `), "-")
	offset, err := strconv.Atoi(number)
	r, found := cached(t.readings, id)
	if err != nil || !found || r.key != call.Principal.Identity() {
		return api.TextResult{}, expired
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	call.URL = r.URL
	if r.walk != nil {
		p.TabID = r.tab.ID
		h, err := t.tab(ctx, call, p, toRead, longTimeout)
		if err != nil {
			return api.TextResult{}, err
		}
		h.isNamed = false
		view, err := run(ctx, h, wire.Walk, *r.walk)
		if err != nil {
			return api.TextResult{}, err
		}
		if withoutFragment(view.URL) != withoutFragment(r.URL) {
			return api.TextResult{}, expired
		}
		r.text, r.walk, r.shown = snapshot.Remainder(r.shown, snapshot.Render(snapshot.SplitProse(view.Lines))), nil, nil
		if view.Partial {
			r.text += "(The page goes on past the limit of 10 million characters.)"
		}
	}
	if offset < 0 || offset > len(r.text) || offset < len(r.text) && !utf8.RuneStart(r.text[offset]) {
		return api.TextResult{}, expired
	}
	return t.page(r, offset, budget), nil
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}
