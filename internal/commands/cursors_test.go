package commands

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

func toolsWithCursors() *Tools { return &Tools{readings: newCache[string, *reading](1)} }

func readOnAs(t *testing.T, tools *Tools, key, cursor string, budget int) (api.TextResult, error) {
	return tools.readOn(t.Context(), &gate.Call{Principal: access.Principal{Name: key}}, cursor, budget, api.Page{})
}

func TestFollowingCursorsLosesNothing(t *testing.T) {
	pieces := []string{" ", "\n", "\n\n", "word", "2048", "é", "世界", "😀", strings.Repeat("long ", 60), strings.Repeat("語", 150)}
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var text strings.Builder
		for range random.IntN(60) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkCursors(t, text.String(), 100+random.IntN(400))
	}
}

// checkCursors wants each part to be all the text between two cursors, but for a line end that it stops at.
func checkCursors(t *testing.T, text string, budget int) {
	t.Helper()
	tools := toolsWithCursors()
	result, from := tools.page(&reading{key: "ada", text: text}, 0, budget), 0
	for result.Cursor != "" {
		_, offset, _ := strings.Cut(result.Cursor, "-")
		to, err := strconv.Atoi(offset)
		if err != nil || to <= from || snapshot.Tokens(result.Text) > budget {
			t.Fatalf("%q is no step from %d within %d tokens", result.Text, from, budget)
		}
		expect.Equal(t, result.Text, strings.TrimSuffix(text[from:to], "\n")+"\n"+cursorNote(result.Cursor))
		result, err = readOnAs(t, tools, "ada", result.Cursor, budget)
		expect.OK(t, err)
		from = to
	}
	expect.Equal(t, result.Text, strings.TrimSuffix(text[from:], "\n"))
}

func FuzzCursor(f *testing.F) {
	const text = "one 世界\ntwo 😀"
	for _, cursor := range []string{"abc123-0", `"abc123-4" `, "abc123-5", "abc123-19", "abc123-20", "abc123--1", "abc123", "other-0", "abc123-99999999999999999999"} {
		f.Add(cursor)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		tools := toolsWithCursors()
		tools.readings.Set("abc123", &reading{id: "abc123", key: "ada", text: text}, ttlcache.DefaultTTL)
		_, err := readOnAs(t, tools, "bob", cursor, 1000)
		expect.Failure(t, err, api.CodeNotFound)
		result, err := readOnAs(t, tools, "ada", cursor, 1000)
		if err != nil {
			expect.Failure(t, err, api.CodeNotFound)
		} else if !strings.Contains(cursor, "abc123-") || !strings.HasSuffix(text, result.Text) || !utf8.ValidString(result.Text) {
			t.Fatalf("%q gave %q", cursor, result.Text)
		}
	})
}
