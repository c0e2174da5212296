package snapshot

import (
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAQueryIsTakenApart(t *testing.T) {
	// An @ marks a term that says where.
	type parts struct {
		terms, role string
		ordinal     int
	}
	for description, want := range map[string]parts{
		"":                                {},
		"the Save button":                 {"save", "button", 0},
		"all links":                       {"", "link", 0},
		"delete button in Ada's row":      {"delete @ada", "button", 0},
		"sign in link":                    {"sign in", "link", 0},
		"second add to cart button":       {"add cart", "button", 2},
		"the last checkbox":               {"", "checkbox", last},
		"last name field":                 {"last name", "textbox", 0},
		"Last":                            {"last", "", last},
		"All":                             {"all", "", 0},
		"CAFÉ, e-mail!":                   {"cafe e mail", "", 0},
		"登录 ×":                            {"登 录 ×", "", 0},
		strings.Repeat("w ", maxTerms+10): {strings.TrimSpace(strings.Repeat("w ", maxTerms)), "", 0},
	} {
		t.Run(description, func(t *testing.T) {
			q := parseQuery(description)
			var terms []string
			for _, term := range q.terms {
				terms = append(terms, map[bool]string{true: "@"}[term.isWhere]+term.word)
			}
			expect.Equal(t, parts{strings.Join(terms, " "), append(slices.Clone(q.roles), "")[0], q.ordinal}, want)
		})
	}
}

var teamPage = []wire.Line{
	{Ref: 1, Role: "link", Name: "Log in"},
	{Ref: 2, Role: "searchbox", Name: "Search people"},
	{Ref: 3, Role: "textbox", Name: "Contact", Hints: "email"},
	{Ref: 4, Role: "row", Name: "Ada Lovelace 12"},
	{Ref: 5, Role: "button", Name: "Remove", Depth: 1},
	{Ref: 6, Role: "row", Name: "Zoë Quinn 120"},
	{Ref: 7, Role: "button", Name: "Remove", Depth: 1},
}

func TestFindPutsTheMeantElementFirst(t *testing.T) {
	for description, want := range map[string]int{
		"login": 1, "search bar": 2, "email field": 3, "row 120": 6, "remove button": 5, "last remove button": 7, "delete button for zoe": 7,
	} {
		if found := Find(teamPage, description, 3); len(found) == 0 || found[0].Ref != want {
			t.Errorf("%q should find e%d first, not %q", description, want, Render(found))
		}
	}
	expect.Equal(t, Find(teamPage, "checkout", 3), nil)
}

func FuzzFind(f *testing.F) {
	f.Add("second delete button in Ada's row", "İstanbul 登录 "+strings.Repeat("long ", 50))
	f.Fuzz(func(t *testing.T, description, name string) {
		const limit = 3
		found := Find(append(slices.Clone(teamPage), wire.Line{Ref: 8, Name: name}), description, limit)
		refs := map[int]bool{}
		for _, line := range found {
			refs[line.Ref] = true
		}
		if len(found) > limit || len(refs) != len(found) || refs[0] {
			t.Fatalf("want at most %d lines, each with a ref of its own: %q", limit, Render(found))
		}
	})
}
