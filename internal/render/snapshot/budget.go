package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tabwire/tabwire/internal/browser/wire"
)

const (
	maxParagraph   = 1500
	minClipped     = 10
	outlineShare   = 6
	outlineHeading = "(Elsewhere on the page. Take a snapshot of a ref to read that part.)"
)

// Fits reports whether all the lines fit the budget.
func Fits(lines []string, budget int) bool { return fitting(lines, budget) == len(lines) }

// SplitProse cuts each very long paragraph into several lines, so that a part can end inside it.
func SplitProse(lines []wire.Line) []wire.Line {
	split := make([]wire.Line, 0, len(lines))
	for _, line := range lines {
		for line.Role == "" && len(line.Name) > maxParagraph {
			start, end := line, sentenceEnd(line.Name[:maxParagraph])
			start.Name, line.Name = strings.TrimSuffix(line.Name[:end], " "), line.Name[end:]
			split = append(split, start)
		}
		split = append(split, line)
	}
	return split
}

// sentenceEnd is the last good place to cut the text, which may end inside a character.
func sentenceEnd(text string) int {
	for _, mark := range []string{"\n", ". ", "。", " "} {
		if at := strings.LastIndex(text, mark); at > len(text)/2 {
			return at + len(mark)
		}
	}
	end := len(text) - 1
	for end > len(text)-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// Nearest returns the lines that fit the budget, those in the viewport first and then those below
// it. They stay in reading order.
func Nearest(lines []wire.Line, budget int) []string {
	rendered := Render(lines)
	order := make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lines[a].Screen, lines[b].Screen) })
	chosen := make([]bool, len(lines))
	for left, i := budget, 0; i < len(order); i++ {
		cost := lineTokens(rendered[order[i]] + "\n")
		if cost <= left {
			chosen[order[i]], left = true, left-cost
		} else if left < budget/2 {
			break
		}
	}
	if len(order) > 0 && budget > minClipped && !slices.Contains(chosen, true) {
		return []string{Take(rendered[order[0]], budget-2) + "…"}
	}
	shown := rendered[:0]
	for i, line := range rendered {
		if chosen[i] {
			shown = append(shown, line)
		}
	}
	return shown
}

// Outline lists a page's headings and landmarks in a share of the budget, dropping the lesser ones first.
func Outline(parts []wire.Line, budget int) []string {
	budget = budget/outlineShare - Tokens(outlineHeading+"\n")
	lines := Render(parts)
	if !Fits(lines, budget) {
		lines = Render(slices.DeleteFunc(slices.Clone(parts), func(part wire.Line) bool { return part.Depth > 0 }))
	}
	if lines = lines[:fitting(lines, budget)]; len(lines) == 0 {
		return nil
	}
	return append([]string{outlineHeading}, lines...)
}

// Remainder is all that the shown lines left out: what follows them, and then what came before.
// If the page has changed since, a line may come twice, but none is lost.
func Remainder(shown, all []string) string {
	isShown := make([]bool, len(all))
	shared := align(shown, all)
	for _, p := range shared {
		isShown[p.after] = true
	}
	// Fixed banners are shown from anywhere in the page, so the longest shown run marks the place.
	start := 0
	for at, run, longest := 0, 0, 0; at < len(all); at++ {
		run++
		if !isShown[at] {
			run = 0
		} else if run >= longest {
			start, longest = at+1, run
		}
	}
	var rest strings.Builder
	note := "(From the top of the page:)\n"
	for i := range all {
		at := (start + i) % len(all)
		if isShown[at] {
			continue
		}
		if at < start {
			rest.WriteString(note)
			note = ""
		}
		rest.WriteString(all[at] + "\n")
	}
	return rest.String()
}
